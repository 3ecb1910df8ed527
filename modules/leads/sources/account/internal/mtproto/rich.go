package mtproto

import (
	"strings"

	"github.com/gotd/td/tg"

	"sluice/modules/leads/sources/internal/markup"
)

// blocksText flattens a rich message, a line to a block. It goes by the getters that
// blocks share, so that a kind which a later gotd adds is read too.
func blocksText[Block any](blocks []Block) string {
	var lines []string
	for _, block := range blocks {
		lines = append(lines, blockLines(block)...)
	}
	return strings.Join(strings.FieldsFunc(strings.Join(lines, "\n"), func(r rune) bool { return r == '\n' }), "\n")
}

func blockLines(block any) (lines []string) {
	if b, ok := block.(interface{ GetTitle() tg.RichTextClass }); ok {
		lines = append(lines, inlineText(b.GetTitle()))
	}
	switch b := block.(type) {
	case *tg.PageBlockThinking:
	case interface{ GetText() tg.RichTextClass }:
		lines = append(lines, inlineText(b.GetText()))
	case interface{ GetBlocks() []tg.PageBlockClass }:
		lines = append(lines, blocksText(b.GetBlocks()))
	case interface{ GetItems() []tg.PageBlockClass }:
		lines = append(lines, blocksText(b.GetItems()))
	case *tg.PageBlockList:
		lines = append(lines, listLines(b.Items)...)
	case *tg.PageBlockOrderedList:
		lines = append(lines, listLines(b.Items)...)
	case *tg.PageBlockCover:
		lines = append(lines, blockLines(b.Cover)...)
	case *tg.PageBlockButtonRow:
		for _, button := range b.Buttons {
			lines = append(lines, markup.Link(inlineText(button.Text), buttonAddress(button.Type)))
		}
	case *tg.PageBlockTable:
		for _, row := range b.Rows {
			lines = append(lines, rowText(row))
		}
	}
	switch b := block.(type) {
	case interface{ GetCaption() tg.RichTextClass }:
		lines = append(lines, inlineText(b.GetCaption()))
	case interface{ GetCaption() tg.PageCaption }:
		lines = append(lines, inlineText(b.GetCaption().Text))
	}
	return lines
}

func listLines[Item any](items []Item) (lines []string) {
	for _, item := range items {
		lines = append(lines, "• "+blocksText([]Item{item}))
	}
	return lines
}

// rowText writes a row of two cells as a labelled line, which the parser knows.
func rowText(row tg.PageTableRow) string {
	cells := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		cells[i] = inlineText(cell.Text)
	}
	if len(cells) == 2 {
		return strings.TrimSuffix(cells[0], ":") + ": " + cells[1]
	}
	return strings.Join(cells, " | ")
}

func inlineText(text tg.RichTextClass) string {
	switch t := text.(type) {
	case *tg.TextPlain:
		return t.Text
	case *tg.TextCustomEmoji:
		return t.Alt
	case *tg.TextURL:
		return markup.Link(inlineText(t.Text), t.URL)
	case *tg.TextEmail:
		return markup.Link(inlineText(t.Text), "mailto:"+t.Email)
	case *tg.TextPhone:
		return markup.Link(inlineText(t.Text), "tel:"+t.Phone)
	case *tg.TextButton:
		return markup.Link(inlineText(t.Text), buttonAddress(t.Type))
	case *tg.TextConcat:
		var joined strings.Builder
		for _, part := range t.Texts {
			joined.WriteString(inlineText(part))
		}
		return joined.String()
	case interface{ GetText() tg.RichTextClass }:
		return inlineText(t.GetText())
	}
	return ""
}

func buttonAddress(kind tg.InlineButtonTypeClass) string {
	if link, ok := kind.(interface{ GetURL() string }); ok {
		return link.GetURL()
	}
	return ""
}
