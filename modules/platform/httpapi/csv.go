package httpapi

import (
	"context"
	"encoding/csv"
	"io"
	"strings"
	"time"
	"unicode"
)

// CSV adds a route that streams a table for a spreadsheet, as a download named
// filename. rows emits one row at a time, and stops at emit's first error.
func CSV[In any](g *Group, route Route, filename string, header []string, rows func(ctx context.Context, in *In, emit func([]string) error) error) {
	stream(g, route, "text/csv; charset=utf-8", filename, func(ctx context.Context, in *In, w io.Writer) error {
		// Without the byte order mark, Excel reads the file in the system's code page.
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
		table := csv.NewWriter(w)
		emit := func(row []string) error {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = asText(cell)
			}
			return table.Write(cells)
		}
		if err := emit(header); err != nil {
			return err
		}
		if err := rows(ctx, in, emit); err != nil {
			return err
		}
		table.Flush()
		return table.Error()
	})
}

// asText puts an apostrophe before a cell that a spreadsheet would run as a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "\t\r") == 0 || strings.IndexAny(strings.TrimLeftFunc(cell, unicode.IsSpace), "=+-@＝＋－＠") == 0 {
		return "'" + cell
	}
	return cell
}

// TimeCell renders epoch milliseconds for a table.
func TimeCell(milliseconds int64) string {
	return time.UnixMilli(milliseconds).UTC().Format(time.RFC3339)
}
