package postfile

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"sluice/modules/platform/i18n"
)

// The library streams large sheets and strings from disk, and holds every other part in memory.
const (
	maxWorkbookBytes  = 50 << 20
	maxUnpackedBytes  = 256 << 20
	maxParts          = 2000
	maxHeldBytes      = 32 << 20
	maxHeldXMLBytes   = 4 << 20
	maxHeldSheetBytes = 1 << 20

	// A record is a row or a shared string. Excel allows a sheet half as many rows.
	maxRecords        = 2 << 20
	maxXMLRecordBytes = 1 << 20
	maxRowBytes       = 64 << 20
)

var (
	errBrokenWorkbook = refusal(i18n.T("Книга повреждена или загружена не целиком: сохраните её заново как .xlsx или CSV",
		"The workbook is damaged or incomplete: save it anew as .xlsx or CSV"))
	errLargeWorkbook = refusal(i18n.T("Книга слишком велика (предел: %d МиБ, а без сжатия %d МиБ и 1 МиБ в строке): сохраните лист как CSV",
		"The workbook is too large (the limits are %d MiB, and unpacked %d MiB and 1 MiB a row): save the sheet as CSV",
	).With(maxWorkbookBytes>>20, maxUnpackedBytes>>20))
)

// saveWorkbook copies an archive to a file, and refuses it unless it is a sound workbook within the limits.
func saveWorkbook(file io.Reader, name string) error {
	saved, err := os.Create(name)
	if err != nil {
		return fmt.Errorf("set a workbook aside: %w", err)
	}
	defer saved.Close()
	size, err := io.Copy(saved, io.LimitReader(file, maxWorkbookBytes+1))
	if err != nil {
		return err
	}
	if size > maxWorkbookBytes {
		return errLargeWorkbook
	}
	archive, err := zip.NewReader(saved, size)
	switch {
	case err != nil:
		return errBrokenWorkbook
	case !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(strings.ToLower(part.Name), "workbook.xml") }):
		return refusal(archiveText)
	}
	return checkParts(archive.File)
}

// checkParts can go by the declared sizes: archive/zip fails a part that unpacks to more.
func checkParts(parts []*zip.File) error {
	var (
		unpacked, held uint64
		streamed       []*zip.File
	)
	for _, part := range parts {
		name, size := strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")), min(part.UncompressedSize64, maxUnpackedBytes+1)
		isStreamed := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if isStreamed || path.Dir(name) == "xl/worksheets" && path.Ext(name) == ".xml" {
			streamed = append(streamed, part)
		}
		if unpacked += size; !isStreamed || size <= maxHeldSheetBytes {
			held += size
		}
		if len(parts) > maxParts || unpacked > maxUnpackedBytes || held > maxHeldBytes || !isStreamed && path.Dir(name) != "xl/media" && size > maxHeldXMLBytes {
			return errLargeWorkbook
		}
	}
	var scan recordScan
	for _, part := range streamed {
		if err := scan.read(part); err != nil {
			return err
		}
	}
	if scan.mostCells*scan.longestString > maxRowBytes {
		return errLargeWorkbook
	}
	return nil
}

// recordScan reads sheets ahead of the library, which takes broken XML for a sheet's end, and a record of any size.
type recordScan struct{ records, mostCells, longestString int64 }

func (s *recordScan) read(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return errBrokenWorkbook
	}
	defer content.Close()
	allowance := &io.LimitedReader{R: content, N: maxXMLRecordBytes}
	decoder := xml.NewDecoder(allowance)
	decoder.CharsetReader = charset.NewReaderLabel
	for start, cells, depth := int64(0), int64(0), 0; s.records <= maxRecords; {
		token, err := decoder.Token()
		switch {
		case err != nil && allowance.N == 0:
			return errLargeWorkbook
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errBrokenWorkbook
		}
		switch element := token.(type) {
		case xml.StartElement:
			if depth++; element.Name.Local == "c" {
				cells++
			}
		case xml.EndElement:
			// A string lies at the second level. Rows lie at the third, as do a sheet's other lists' entries.
			isString := element.Name.Local == "si"
			if depth--; !isString && (depth != 2 || strings.HasSuffix(strings.ToLower(part.Name), "strings.xml")) {
				continue
			}
			if isString {
				s.longestString = max(s.longestString, decoder.InputOffset()-start)
			}
			s.records, s.mostCells = s.records+1, max(s.mostCells, cells)
			start, cells, allowance.N = decoder.InputOffset(), 0, maxXMLRecordBytes
		}
	}
	return errLargeWorkbook
}
