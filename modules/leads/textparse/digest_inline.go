package textparse

import (
	"strconv"
	"strings"
)

// breakInlineList puts on lines of their own the items of a list that is numbered within one
// line, «Ищем: 1) аналитика; 2) юриста. Пишите…», and what follows the last. It returns "" if there is none.
func breakInlineList(text string) string {
	for _, style := range [][2]string{{" ", ") "}, {" ", ". "}, {" (", ") "}} {
		opening, mark := style[0], style[1]
		var broken strings.Builder
		rest, n := text, 1
		for ; n <= MaxOffers; n++ {
			before, _, found := strings.Cut(rest, opening+strconv.Itoa(n)+mark)
			if !found || n > 1 && strings.Contains(before, "\n") {
				break
			}
			broken.WriteString(before + "\n")
			rest = rest[len(before)+len(opening):]
		}
		if n > 2 {
			number := len(strconv.Itoa(n-1) + mark)
			return broken.String() + rest[:number] + strings.Replace(rest[number:], ". ", ".\n", 1)
		}
	}
	return ""
}
