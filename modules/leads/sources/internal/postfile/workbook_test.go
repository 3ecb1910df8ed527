package postfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/ingress"
)

type sheet struct {
	name   string
	rows   [][]any
	hidden bool
}

func workbookOf(t *testing.T, is1904 bool, sheets ...sheet) string {
	t.Helper()
	book := excelize.NewFile()
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &is1904}))
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		require.NoError(t, err)
		for i, row := range s.rows {
			require.NoError(t, book.SetSheetRow(s.name, fmt.Sprint("B", i+1), &row))
		}
		require.NoError(t, book.SetSheetVisible(s.name, !s.hidden))
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.String()
}

func TestAWorkbookGivesThePostsOfItsCSV(t *testing.T) {
	t.Parallel()
	at := time.Date(2026, 2, 1, 9, 30, 15, 0, time.UTC)
	rows, csv := [][]any{{"Отчёт"}, {}, {"Msg At", "TEXT ", "msg_id"}}, "msgAt,text,msgId\n"
	for i := range 120 {
		when := []any{at, "01.02.2026 09:30:15", at.UnixMilli()}[i%3]
		rows = append(rows, []any{when, fmt.Sprintf("Нужен, \"срочно\"\r\nномер %d", i), 123456789012 + i, nil, "заметка"}, []any{})
		csv += fmt.Sprintf("2026-02-01T09:30:15Z,\"Нужен, \"\"срочно\"\"\nномер %d\",%d\n", i, 123456789012+i)
	}
	for _, is1904 := range []bool{false, true} {
		assert.Equal(t, mustRead(t, csv), mustRead(t, workbookOf(t, is1904, sheet{name: "Посты", rows: rows})))
	}
}

func TestEachSheetIsReadOrNamed(t *testing.T) {
	t.Parallel()
	table := func(text string) [][]any { return [][]any{{"text", "msgId"}, {text, 1}} }
	file := workbookOf(t, false, sheet{name: "Итоги", rows: [][]any{{"всего", 2}}}, sheet{name: "Май", rows: table("a")},
		sheet{name: "Черновик", rows: table("b"), hidden: true}, sheet{name: "Июнь", rows: table("c")})
	var got []string
	unread, err := Read(strings.NewReader(file), "windows-1251", ingress.New(nil), func(post pipeline.Post) error {
		got = append(got, post.DialogID+" "+post.Text)
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"import a", "import_Июнь c"}, got)
	assert.Equal(t, []string{"Итоги", "Черновик"}, unread.Sheets)
}

// withPart returns a workbook with one part replaced.
func withPart(t *testing.T, file, name string, content io.Reader) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	var changed bytes.Buffer
	writer := zip.NewWriter(&changed)
	for _, part := range archive.File {
		if part.Name != name {
			require.NoError(t, writer.Copy(part))
		}
	}
	part, err := writer.Create(name)
	require.NoError(t, err)
	_, err = io.Copy(part, content)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return changed.String()
}

func TestAWorkbookThatCannotBeReadIsRefusedWhole(t *testing.T) {
	t.Parallel()
	const part = "xl/worksheets/sheet2.xml"
	file := workbookOf(t, false, sheet{name: "Посты", rows: [][]any{{"text", "msgAt"}, {"a", "01/02/2026"}}})
	wide := withPart(t, file, part, strings.NewReader("<worksheet><sheetData><row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 10_000)+"</row></sheetData></worksheet>"))
	for _, c := range [][2]string{
		{file, `Sheet "Посты", row 2: msgAt: the day and the month`},
		{file[:len(file)/2], "damaged"},
		{workbookOf(t, false, sheet{name: "Итоги", rows: [][]any{{"всего"}}}), "No visible sheet"},
		{withPart(t, file, part, strings.NewReader(`<worksheet><sheetData><row><c t="s"><v>0</v></c></row><row><c`)), "damaged"},
		{withPart(t, file, part, io.LimitReader(endless(' '), 20<<20)), "too large"},
		{withPart(t, file, "xl/styles.xml", io.LimitReader(endless(' '), maxHeldXMLBytes+1)), "too large"},
		{withPart(t, wide, "xl/sharedStrings.xml", strings.NewReader("<sst><si><t>"+strings.Repeat("a", 30_000)+"</t></si></sst>")), "too large"},
	} {
		posts, err := readAll(strings.NewReader(c[0]))
		assert.ErrorContains(t, err, c[1])
		assert.Empty(t, posts)
	}
	bomb := &zip.File{FileHeader: zip.FileHeader{Name: part, UncompressedSize64: 1 << 63}}
	require.ErrorIs(t, checkParts([]*zip.File{bomb, bomb}), errLargeWorkbook)
}
