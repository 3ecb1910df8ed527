package postfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"sluice/modules/platform/i18n"
)

const (
	// maxTitleLines is how far down a header is looked for.
	maxTitleLines = 50
	// noSeparator is that of a table with one column, whose cells may hold any of the others unquoted.
	// It is the one byte that no cell ends at, since a CR is read as LF.
	noSeparator = '\r'

	importDialog = "import"
)

var (
	lineEnd = regexp.MustCompile(`\r\n?|\n`)

	errNoHeader = refusal(i18n.T(
		"В первых %d строках нет заголовка со столбцом text. Ожидается CSV, .xlsx, JSON Lines или экспорт Telegram Desktop",
		"The first %d lines have no header with a column named text. Expected CSV, .xlsx, JSON Lines or Telegram Desktop's export",
	).With(maxTitleLines))
)

type header struct {
	names   []string
	columns []field
	known   int
	line    int

	// offset and separator are those of a text file.
	offset    int
	separator byte
}

func headerOf(names []string, line int) header {
	found := header{names: names, line: line}
	for _, name := range names {
		column := fieldNamed(name)
		if column != unknownField && !slices.Contains(found.columns, column) {
			found.known++
		}
		found.columns = append(found.columns, column)
	}
	return found
}

// orBetter picks the header with the most known columns, text among them.
func (h header) orBetter(other header) header {
	if other.known > h.known && slices.Contains(other.columns, textField) {
		return other
	}
	return h
}

// findHeader tries each line with each separator.
func findHeader(head []byte) (best header) {
	starts := []int{0}
	for _, end := range lineEnd.FindAllIndex(head, maxTitleLines-1) {
		starts = append(starts, end[1])
	}
	for i, offset := range starts {
		for _, separator := range []byte{noSeparator, ',', ';', '\t', '|'} {
			rows := rowReader{text: bufio.NewReader(bytes.NewReader(head[offset:])), separator: separator}
			names, _ := rows.next() // a line that cannot be split has none
			found := headerOf(names, i+1)
			found.offset, found.separator = offset, separator
			best = best.orBetter(found)
		}
	}
	return best
}

func readTable(text *bufio.Reader, head []byte, emit Emit) error {
	table := findHeader(head)
	if table.known == 0 {
		return errNoHeader
	}
	if _, err := text.Discard(table.offset); err != nil {
		return err
	}
	rows := rowReader{text: text, separator: table.separator, line: table.line}
	_, err := rows.next()
	if err == nil {
		err = table.emitRows(importDialog, emit, rows.next)
	}
	if flaw, ok := errors.AsType[flawError](err); ok {
		return brokenAt(rows.rowLine, flaw.cause)
	}
	return err
}

// emitRows reads the rows below the header, until next returns io.EOF.
func (h header) emitRows(dialog string, emit Emit, next func() ([]string, error)) error {
	for i, column := range h.columns {
		if column != unknownField && slices.Contains(h.columns[:i], column) {
			return flawError{i18n.T("столбец %.40q встречается дважды", "the column %.40q appears twice").With(h.names[i])}
		}
	}
	for {
		cells, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		// Files that were joined repeat their header.
		if err == nil && slices.ContainsFunc(cells, isFilled) && !slices.Equal(cells, h.names) {
			err = h.emitRow(cells, dialog, emit)
		}
		if err != nil {
			return err
		}
	}
}

func (h header) emitRow(cells []string, dialog string, emit Emit) error {
	var row record
	for i, cell := range cells {
		switch {
		case i < len(h.columns):
			row[h.columns[i]] = cell
		case isFilled(cell):
			return flawError{i18n.T("ячеек %d, а столбцов %d; текст с %q берут в кавычки", "%d cells under %d columns; a text that holds %q needs quotes").
				With(len(cells), len(h.columns), string(h.separator))}
		}
	}
	post, err := row.post(dialog)
	if err != nil {
		return err
	}
	return emit(post)
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }
