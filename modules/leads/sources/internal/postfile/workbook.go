package postfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"sluice/modules/platform/i18n"
)

const (
	// maxCellBytes bounds the cells that a workbook stands for: one text may fill any number of them.
	maxCellBytes = 1 << 30
	// days1904 is how much later the other date system begins.
	days1904 = 1462
)

var errNoSheet = refusal(i18n.T(
	"Ни на одном видимом листе в первых %d строках нет заголовка со столбцом text",
	"No visible sheet has a header with a column named text in its first %d rows").With(maxTitleLines))

// workbook is an .xlsx being read.
type workbook struct {
	file      *excelize.File
	is1904    bool
	cellBytes int
}

// readWorkbook reads each visible sheet that has a header, and names the others that hold anything.
// An archive is read from its end, so the file waits on disk.
func readWorkbook(file io.Reader, emit Emit) (skipped []string, err error) {
	folder, err := os.MkdirTemp("", "sluice-import-*")
	if err != nil {
		return nil, fmt.Errorf("set a workbook aside: %w", err)
	}
	defer os.RemoveAll(folder)
	book, err := openWorkbook(file, filepath.Join(folder, "book.xlsx"))
	if err != nil {
		return nil, err
	}
	defer book.file.Close()

	sheets := 0
	for _, name := range book.file.GetSheetList() {
		dialog := importDialog
		if sheets > 0 { // each may number its rows from 1
			dialog += "_" + name
		}
		switch err := book.readSheet(name, dialog, emit); {
		case errors.Is(err, errNoSheet):
			skipped = append(skipped, name)
		case err == nil:
			sheets++
		case !errors.Is(err, errEmpty):
			return nil, err
		}
	}
	if sheets == 0 {
		return nil, errNoSheet
	}
	return skipped, nil
}

func openWorkbook(file io.Reader, path string) (book *workbook, err error) {
	if err := saveWorkbook(file, path); err != nil {
		return nil, err
	}
	// Raw values keep a date's time and a number's digits, whatever the cell shows of them.
	opened, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true, UnzipXMLSizeLimit: maxHeldSheetBytes, TmpDir: filepath.Dir(path)})
	if err != nil {
		return nil, errBrokenWorkbook
	}
	properties, _ := opened.GetWorkbookProps() // opening has read them
	return &workbook{file: opened, is1904: properties.Date1904 != nil && *properties.Date1904}, nil
}

// readSheet returns errEmpty for a sheet with nothing on it, and errNoSheet for one that is no table of posts.
func (w *workbook) readSheet(name, dialog string, emit Emit) error {
	rows, err := w.file.Rows(name)
	if err != nil {
		return errBrokenWorkbook
	}
	defer rows.Close()

	var top [][]string
	for len(top) < maxTitleLines && rows.Next() {
		cells, err := w.cellsOf(rows)
		if err != nil {
			return err
		}
		top = append(top, cells)
	}
	var table header
	for i, cells := range top {
		table = table.orBetter(headerOf(cells, i+1))
	}
	if visible, _ := w.file.GetSheetVisible(name); table.known == 0 || !visible {
		if len(top) < maxTitleLines && !slices.ContainsFunc(slices.Concat(top...), isFilled) {
			return errEmpty
		}
		return errNoSheet
	}

	line := table.line
	err = table.emitRows(dialog, emit, func() (cells []string, err error) {
		switch line++; {
		case line <= len(top):
			cells = top[line-1]
		case len(top) == maxTitleLines && rows.Next():
			cells, err = w.cellsOf(rows)
		case rows.Error() != nil:
			err = errBrokenWorkbook
		default:
			err = io.EOF
		}
		cells = cells[:min(len(cells), len(table.columns))] // here a note beside the table is no sign of a stray separator
		if at := slices.Index(table.columns, timeField); w.is1904 && at >= 0 && at < len(cells) {
			if day, err := strconv.ParseFloat(cells[at], 64); err == nil && day > 0 && day < lastDayNumber {
				cells[at] = strconv.FormatFloat(day+days1904, 'f', -1, 64)
			}
		}
		return cells, err
	})
	if flaw, ok := errors.AsType[flawError](err); ok {
		return refusal(i18n.T("Лист %.40q, строка %d: %s", "Sheet %.40q, row %d: %s").With(name, line, flaw.cause))
	}
	return err
}

func (w *workbook) cellsOf(rows *excelize.Rows) ([]string, error) {
	const cellOverhead = 16
	cells, err := rows.Columns()
	if err != nil {
		return nil, errBrokenWorkbook
	}
	for i, cell := range cells {
		if w.cellBytes += len(cell) + cellOverhead; w.cellBytes > maxCellBytes {
			return nil, errLargeWorkbook
		}
		if strings.Contains(cell, "\r") {
			cells[i] = lineEnd.ReplaceAllString(cell, "\n")
		}
	}
	return cells, nil
}
