package postfile

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/leads/sources/internal/telegram"
	"sluice/modules/platform/ingress"
)

// chat is one of Telegram Desktop's export.
type chat struct {
	name, kind, id scalar
	// waiting holds the messages that came before the chat's own fields, as they do once a tool has sorted the keys.
	waiting spool
}

func (c *chat) field(key string) *scalar {
	switch key {
	case "name":
		return &c.name
	case "type":
		return &c.kind
	case "id":
		return &c.id
	}
	return nil
}

// claim makes a message the chat's. An export has no handles, so the link is the one that members can open.
func (c *chat) claim(post pipeline.Post) pipeline.Post {
	post.DialogID = importDialog + "_" + strings.ReplaceAll(ingress.Cut(string(cmp.Or(c.name, c.id)), 200), "/", "_")
	if id, ok := wholeNumber(string(c.id)); ok {
		post.DialogID = telegram.DialogOfID(id)
		if post.MsgID != nil && (strings.HasSuffix(string(c.kind), "_channel") || strings.HasSuffix(string(c.kind), "_supergroup")) {
			post.Link = telegram.MembersLink(id, *post.MsgID)
		}
	}
	post.Channel = kanban.Channel{Name: string(c.name), Hue: markup.Hue(post.DialogID)}
	if post.Author == post.Channel.Name {
		post.Author = ""
	}
	return post
}

func (c *chat) release(emit Emit) error {
	return c.waiting.drain(func(post pipeline.Post) error { return emit(c.claim(post)) })
}

// chats reads an account's {"about": …, "list": […]}.
func (r *jsonReader) chats() error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	return r.until('}', func() error {
		key, err := r.decoder.ReadToken()
		switch {
		case err != nil:
			return err
		case key.String() == "list":
			return r.value()
		}
		return r.decoder.SkipValue()
	})
}

func (r *jsonReader) messages(c *chat) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	return r.until(']', func() error {
		var m message
		if err := r.decode("messages[]", &m); err != nil {
			return err
		}
		post, err := m.post()
		switch {
		case err != nil:
			return err
		case c.id == "" || c.kind == "" || c.name == "" && c.kind != "saved_messages":
			return c.waiting.add(post)
		}
		return r.emit(c.claim(post))
	})
}

type message struct {
	ID            scalar   `json:"id"`
	Type          string   `json:"type"`
	Date          scalar   `json:"date"`
	UnixTime      scalar   `json:"date_unixtime"`
	From          scalar   `json:"from"`
	Signature     scalar   `json:"author"`
	ForwardedFrom scalar   `json:"forwarded_from"`
	ForwardedID   scalar   `json:"forwarded_from_id"`
	Text          richText `json:"text"`
	Rich          any      `json:"rich_message"`
	Buttons       [][]struct {
		Type string `json:"type"`
		Text string `json:"text"`
		Data string `json:"data"`
	} `json:"inline_bot_buttons"`
}

func (m *message) post() (post pipeline.Post, err error) {
	var buttons []markup.Button
	for _, row := range m.Buttons {
		for _, button := range row {
			if button.Type == "url" || button.Type == "auth" {
				buttons = append(buttons, markup.Button{Label: button.Text, Address: button.Data})
			}
		}
	}
	text, kind := markup.Text(string(m.Text), m.Rich, buttons), strings.ToLower(strings.TrimSpace(m.Type))
	if kind == "unsupported" { // by the version that made the export
		text = cmp.Or(text, pipeline.Unreadable)
	}
	if text == "" || kind == "service" {
		return post, nil
	}
	post = pipeline.Post{Text: text, Author: string(cmp.Or(m.Signature, m.ForwardedFrom, m.From))}
	if strings.HasPrefix(string(m.ForwardedID), "channel") { // the name alone may be a person's
		post.ForwardedFrom = string(m.ForwardedFrom)
	}
	if post.MsgID, err = parseID("id", string(m.ID)); err != nil {
		return post, err
	}
	post.MsgAt, err = parseTime("date", string(cmp.Or(m.UnixTime, m.Date)))
	return post, err
}

// richText is a string, or a list of strings and marked pieces.
type richText string

func (t *richText) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return (*scalar)(t).UnmarshalJSONFrom(decoder)
	}
	var text strings.Builder
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		var piece struct {
			Text scalar `json:"text"`
			Href string `json:"href"`
		}
		if decoder.PeekKind() == '{' {
			err = json.UnmarshalDecode(decoder, &piece)
		} else {
			err = piece.Text.UnmarshalJSONFrom(decoder)
		}
		text.WriteString(markup.Link(string(piece.Text), piece.Href))
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	*t = richText(text.String())
	return err
}
