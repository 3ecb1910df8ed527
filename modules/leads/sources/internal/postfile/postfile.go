// Package postfile reads posts from a file in bounded memory: Telegram Desktop's export
// as JSON or HTML, JSON Lines, a JSON array, CSV or an Excel workbook, told apart by content.
package postfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
)

const (
	// maxRecordBytes caps one message, line or row.
	maxRecordBytes = 8 << 20
	// headBytes is how much of a file tells its format, and must hold a table's header.
	headBytes = 64 << 10
)

var (
	startsAsJSON = regexp.MustCompile(`^(\{|\[\s*([{\]]|$))`)

	errEmpty    = refusal(i18n.T("Файл пуст", "The file is empty"))
	tooLarge    = i18n.T("запись больше %d МиБ", "a record is over %d MiB").With(maxRecordBytes >> 20)
	archiveText = i18n.T("Это архив или таблица в другом формате, либо книга с паролем: распакуйте архив, а таблицу сохраните как .xlsx без пароля или CSV",
		"This is an archive, a spreadsheet of another format, or a workbook with a password: unpack an archive, and save a spreadsheet as Excel's .xlsx with no password, or as CSV")

	// ErrNotUTF8 refuses a file whose posts would be garbled.
	ErrNotUTF8 = fault.Translated(fault.Invalid, "not_utf8", i18n.T(
		"Файл не в кодировке UTF-8, а другая не указана. Укажите её: charset=windows-1251 (--charset) для русского CSV из Excel. Или сохраните файл в UTF-8",
		"The file's encoding is not UTF-8, and no other is given. Name it: charset=windows-1251 (--charset) for a Russian CSV from Excel. Or save the file as UTF-8"))
)

// lookalikes are the files that people take for importable, by their first bytes.
var lookalikes = map[string]i18n.Text{
	"\x1f\x8b": archiveText, "\xd0\xcf\x11\xe0": archiveText, "Rar!\x1a": archiveText, "7z\xbc\xaf": archiveText,
	"```": i18n.T("Строка 1: удалите обрамление Markdown (```) в начале и в конце файла", "Line 1: remove the Markdown code fence (```) around the file"),
	"//":  i18n.T("Строка 1: в JSON не бывает комментариев", "Line 1: JSON allows no comments"),
}

// Emit takes each record of a file in turn. One that is no post, such as a
// photo or a service message, has no text. An error ends the reading.
type Emit func(pipeline.Post) error

// Unread is what a file held or pointed to, and Read passed over.
type Unread struct {
	// Continues says that the chat goes on in the export's next file.
	Continues bool
	// Sheets are hidden, or have no header.
	Sheets []string
}

// Read emits a file's records, until its end or its first fault. A byte order mark overrules charset,
// and with neither the file must be UTF-8. A fault of the file is [fault.Invalid], and names the line
// and the field. It quotes nothing: any cell may hold a stray piece of a post.
func Read(file io.Reader, charset string, cleaner *ingress.Cleaner, emit Emit) (unread Unread, err error) {
	// macOS stores й as two characters, which would defeat the search for duplicates.
	composed := func(post pipeline.Post) error {
		for _, field := range []*string{&post.Text, &post.DialogID, &post.Channel.Name, &post.Author} {
			*field = norm.NFC.String(*field)
		}
		return emit(post)
	}
	raw := bufio.NewReader(file)
	magic, err := raw.Peek(8)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return unread, err
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		unread.Sheets, err = readWorkbook(raw, composed)
		return unread, err
	case charset == "" && bytes.IndexByte(magic[:min(2, len(magic))], 0) >= 0: // UTF-16 without its mark
		return unread, ErrNotUTF8
	}
	if err := refuseLookalike(magic); err != nil {
		return unread, err
	}
	decoded, err := ingress.DecodeFile(raw, charset)
	if err == nil {
		unread.Continues, err = readText(bufio.NewReaderSize(decoded, headBytes), cleaner, composed)
	}
	if errors.Is(err, ingress.ErrNotUTF8) {
		err = ErrNotUTF8
	}
	return unread, err
}

func readText(text *bufio.Reader, cleaner *ingress.Cleaner, emit Emit) (continues bool, err error) {
	head, err := text.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	if rest, marked := bytes.CutPrefix(head, []byte("\ufeff")); marked {
		_, _ = text.Discard(len(head) - len(rest)) // they are buffered
		head = rest
	}
	start := bytes.TrimSpace(head)
	switch err := refuseLookalike(start); {
	case err != nil:
		return false, err
	case len(start) == 0:
		return false, errEmpty
	case start[0] == '<' && holdsHistory.Match(start):
		return readHTML(text, emit)
	case start[0] == '<':
		return false, errNotExport
	case startsAsJSON.Match(start):
		return false, readJSON(transform.NewReader(text, desktopEscapes{}), cleaner, emit)
	}
	return false, readTable(text, head, emit)
}

func refuseLookalike(start []byte) error {
	for prefix, advice := range lookalikes {
		if bytes.HasPrefix(start, []byte(prefix)) {
			return refusal(advice)
		}
	}
	return nil
}

func refusal(message i18n.Text) error { return fault.Translated(fault.Invalid, "broken_file", message) }

func brokenAt(line int, cause i18n.Text) error {
	return refusal(i18n.T("Строка %d: %s", "Line %d: %s").With(line, cause))
}

// flawError is a fault of a record, from code that does not know the line.
type flawError struct{ cause i18n.Text }

func (e flawError) Error() string { return e.cause.EN }
