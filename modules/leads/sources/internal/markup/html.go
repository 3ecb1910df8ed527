package markup

import (
	"bytes"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// FromHTML returns the text that a browser would show. Relative links lead from
// base; with a nil base they are plain words.
func FromHTML(source string, base *url.URL) string {
	page := pageText{base: base}
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			page.write(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			page.tag(token)
		}
	}
	page.endLink()
	return string(bytes.TrimSpace(page.text))
}

type pageText struct {
	base *url.URL
	text []byte

	unseen, preformatted bool
	// address is that of the open link, whose words begin at wordsStart.
	address    string
	wordsStart int
}

func (p *pageText) write(text string) {
	if p.unseen {
		return
	}
	for _, b := range []byte(strings.ReplaceAll(text, "\u00a0", " ")) {
		switch {
		case b == '\n' && p.preformatted:
			p.breakLine()
		case b > ' ':
			p.text = append(p.text, b)
		case len(p.text) > 0 && !p.endsWith(" ") && !p.endsWith("\n"):
			p.text = append(p.text, ' ')
		}
	}
}

func (p *pageText) tag(token html.Token) {
	opens := token.Type != html.EndTagToken
	switch token.DataAtom {
	case atom.Script, atom.Style, atom.Title:
		p.unseen = token.Type == html.StartTagToken
	case atom.A:
		p.endLink()
		if opens {
			p.startLink(token)
		}
	case atom.Br:
		p.breakLine()
	case atom.Td, atom.Th:
		p.write(" ")
	case atom.Li:
		if p.endLine(); opens {
			p.write("- ")
		}
	case atom.Pre:
		p.preformatted = opens
		p.endLine()
	case atom.P, atom.Div, atom.Ul, atom.Ol, atom.Tr, atom.Dt, atom.Dd, atom.Hr, atom.Blockquote, atom.Section,
		atom.Details, atom.Summary, atom.Figure, atom.Figcaption, atom.Caption, atom.Aside, atom.Header, atom.Footer, atom.Article,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if !opens || !p.endsWith("\n- ") {
			p.endLine()
		}
	}
}

func (p *pageText) endsWith(end string) bool { return bytes.HasSuffix(p.text, []byte(end)) }

func (p *pageText) endLine() {
	if !p.endsWith("\n") {
		p.breakLine()
	}
}

// breakLine keeps at most one empty line.
func (p *pageText) breakLine() {
	if p.text = bytes.TrimSuffix(p.text, []byte(" ")); !p.endsWith("\n\n") {
		p.text = append(p.text, '\n')
	}
}

func (p *pageText) startLink(token html.Token) {
	for _, attribute := range token.Attr {
		address, err := url.Parse(strings.TrimSpace(attribute.Val))
		switch {
		case attribute.Key != "href" || err != nil:
		case address.IsAbs():
			p.address = attribute.Val
		case p.base != nil && address.Path != "":
			p.address = p.base.ResolveReference(address).String()
		}
	}
	p.wordsStart = len(p.text)
}

func (p *pageText) endLink() {
	if p.address != "" && p.wordsStart < len(p.text) {
		p.text = append(p.text[:p.wordsStart], Link(string(p.text[p.wordsStart:]), p.address)...)
	}
	p.address = ""
}
