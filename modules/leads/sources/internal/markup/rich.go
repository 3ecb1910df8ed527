package markup

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sluice/modules/leads/pipeline"
)

// maxRichDepth is far past the 16 levels of blocks that Telegram allows.
const maxRichDepth = 200

var (
	// A node's members, in the order in which they are shown. The Bot API and the export each use some of the names.
	richRuns   = []string{"title", "summary", "text", "alternative_text", "expression", "formula"}
	richBlocks = []string{"block", "blocks", "items", "rows", "buttons"}
	richNotes  = []string{"caption", "credit"}
	richKnown  = slices.Concat(richRuns, richBlocks, richNotes, []string{"cells", "button", "user", "old_text"})
)

// Text returns a message's text: that of its decoded rich_message, from the Bot API or an export, or else the plain one.
// A rich_message is read by its members and not by their types, so a kind of block that Telegram adds later keeps its words.
func Text(plain string, rich any, buttons []Button) string {
	text := WithButtons(cmp.Or(strings.TrimSpace(richText(rich, 0)), plain), buttons)
	if text == "" && rich != nil {
		return pipeline.Unreadable
	}
	return text
}

func richText(value any, depth int) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		return strings.Join(richList(value, depth), "")
	case map[string]any:
		return richNode(value, depth)
	}
	return ""
}

// richList returns the texts that are not empty.
func richList(value any, depth int) (texts []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for i := 0; i < len(list) && depth < maxRichDepth; i++ {
		if text := richText(list[i], depth+1); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func richNode(node map[string]any, depth int) string {
	var lines []string
	runs := func(keys []string) {
		for _, key := range keys {
			lines = append(lines, strings.Join(richList(node[key], depth), ""))
		}
	}
	runs(richRuns)
	for _, key := range richBlocks {
		for _, text := range richList(node[key], depth) {
			if node["type"] == "list" {
				text = "- " + text
			}
			lines = append(lines, text)
		}
	}
	lines = append(lines, richRows(node["cells"], depth)...)
	for _, key := range slices.Sorted(maps.Keys(node)) {
		if _, isText := node[key].(string); !isText && !slices.Contains(richKnown, key) {
			lines = append(lines, richList(node[key], depth)...)
		}
	}
	runs(richNotes)
	text := strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	if text == "" { // the Bot API keeps a button's words beside its address
		return strings.Join(richList(node["button"], depth), "")
	}
	return Link(text, richAddress(node))
}

// richRows takes a row's cells, as the export has them, or a list of rows.
func richRows(cells any, depth int) (lines []string) {
	rows, _ := cells.([]any)
	if len(rows) > 0 {
		if _, isRow := rows[0].([]any); !isRow {
			rows = []any{cells}
		}
	}
	for _, row := range rows {
		// A bare space would run two numbers together.
		lines = append(lines, strings.ReplaceAll(strings.Join(richList(row, depth), " | "), ": | ", ": "))
	}
	return lines
}

func richAddress(node map[string]any) string {
	member := func(object any, key, prefix string) string {
		members, _ := object.(map[string]any)
		if value, _ := members[key].(string); value != "" {
			return prefix + value
		}
		return ""
	}
	return cmp.Or(member(node, "url", ""), member(node, "href", ""), member(node["button"], "url", ""),
		member(node, "email_address", "mailto:"), member(node, "email", "mailto:"), member(node, "phone_number", "tel:"), member(node, "phone", "tel:"),
		member(node, "username", "https://t.me/"), member(node["user"], "username", "https://t.me/"))
}
