package telegram

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/markup"
)

// These types hold only what a post needs, so that nothing Telegram adds later can make an update unreadable.

type update struct {
	ID            int64    `json:"update_id"`
	Message       *message `json:"message"`
	ChannelPost   *message `json:"channel_post"`
	EditedMessage *message `json:"edited_message"`
	EditedPost    *message `json:"edited_channel_post"`
}

type message struct {
	ID              int64    `json:"message_id"`
	Date            int64    `json:"date"`
	EditDate        int64    `json:"edit_date"`
	Chat            peer     `json:"chat"`
	From            peer     `json:"from"`
	SenderChat      peer     `json:"sender_chat"`
	Signature       string   `json:"author_signature"`
	Origin          *origin  `json:"forward_origin"`
	Text            string   `json:"text"`
	Entities        []Entity `json:"entities"`
	Caption         string   `json:"caption"`
	CaptionEntities []Entity `json:"caption_entities"`
	Rich            any      `json:"rich_message"`
	ReplyMarkup     struct {
		Rows [][]struct {
			Text string `json:"text"`
			URL  string `json:"url"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
}

// origin is where a forwarded message first appeared.
type origin struct {
	Date       int64  `json:"date"`
	Channel    peer   `json:"chat"`
	MessageID  int64  `json:"message_id"`
	User       peer   `json:"sender_user"`
	HiddenUser string `json:"sender_user_name"`
	SenderChat peer   `json:"sender_chat"`
	Signature  string `json:"author_signature"`
}

// peer is a user or a chat.
type peer struct {
	ID        int64  `json:"id"`
	Type      string `json:"type"`
	Title     string `json:"title"`
	Username  string `json:"username"`
	FirstName string `json:"first_name"`
	LastName  string `json:"last_name"`
}

// Entity marks a part of a text, counted in UTF-16 code units.
type Entity struct {
	Offset int    `json:"offset"`
	Length int    `json:"length"`
	URL    string `json:"url"`
	User   peer   `json:"user"`
}

func (p peer) name() string { return cmp.Or(p.Title, strings.TrimSpace(p.FirstName+" "+p.LastName)) }

// signature names a sender so that they can be found.
func (p peer) signature() string {
	if p.Username == "" {
		return p.name()
	}
	return strings.TrimSpace(p.name() + " @" + p.Username)
}

// post has no text for an update that is not a post.
func (u update) post(botID string) (post pipeline.Post) {
	m := cmp.Or(u.Message, u.ChannelPost, u.EditedMessage, u.EditedPost)
	if m == nil {
		return post
	}
	chat, id, date := m.Chat, m.ID, max(m.Date, m.EditDate)
	isDirect := chat.Type == "private"
	if isDirect && m.Origin == nil && strings.HasPrefix(m.Text, "/") {
		return post // a command, such as /start
	}
	post.Text, post.Author = m.text(), m.author()
	if o := m.Origin; o != nil {
		if from := cmp.Or(o.Channel, o.SenderChat); from.ID != chat.ID {
			post.ForwardedFrom = Origin(from.Username, from.Title)
		}
	}

	// What a person hands to the bot is wanted however old it is, and belongs to the channel that it came from.
	if isDirect && m.Origin != nil {
		post.KeepOld, date = true, cmp.Or(m.Origin.Date, date)
		if m.Origin.MessageID != 0 {
			chat, id, post.Author = m.Origin.Channel, m.Origin.MessageID, m.Origin.Signature
		}
	}
	post.MsgID, post.MsgAt, post.Channel = &id, time.Unix(date, 0), kanban.Channel{Name: chat.name()}
	switch {
	case chat.Type == "private" || chat.Type == "group": // each bot has its own numbers for these chats' messages
		post.DialogID = DialogOfID(chat.ID) + "_" + botID
	case chat.Username != "":
		post.DialogID, post.Link, post.Channel.Handle = DialogOfHandle(chat.Username), PublicLink(chat.Username, id), chat.Username
	default:
		post.DialogID, post.Link = DialogOfID(chat.ID), MembersLink(chat.ID, id)
	}
	post.Channel.Hue = markup.Hue(post.DialogID)
	return post
}

func (m *message) author() string {
	switch o := m.Origin; {
	case o != nil:
		return cmp.Or(o.User.signature(), o.HiddenUser, o.Signature, o.SenderChat.signature(), o.Channel.signature())
	case m.SenderChat.ID == 0:
		return cmp.Or(m.Signature, m.From.signature())
	case m.SenderChat.ID != m.Chat.ID:
		return m.SenderChat.signature()
	}
	return m.Signature
}

func (m *message) text() string {
	var buttons []markup.Button
	for _, button := range slices.Concat(m.ReplyMarkup.Rows...) {
		buttons = append(buttons, markup.Button{Label: button.Text, Address: button.URL})
	}
	return markup.Text(WithLinks(m.Text, m.Entities)+WithLinks(m.Caption, m.CaptionEntities), m.Rich, buttons)
}

// WithLinks writes out the links that are hidden behind a text's words.
func WithLinks(text string, entities []Entity) string {
	units := utf16.Encode([]rune(text))
	slices.SortStableFunc(entities, func(a, b Entity) int { return cmp.Compare(a.Offset, b.Offset) })

	var linked strings.Builder
	done := 0
	for _, e := range entities {
		if e.User.Username != "" {
			e.URL = "https://t.me/" + e.User.Username
		}
		if e.URL == "" || e.Offset < done || e.Length <= 0 || e.Length > len(units)-e.Offset {
			continue
		}
		linked.WriteString(string(utf16.Decode(units[done:e.Offset])))
		done = e.Offset + e.Length
		linked.WriteString(markup.Link(string(utf16.Decode(units[e.Offset:done])), e.URL))
	}
	return linked.String() + string(utf16.Decode(units[done:]))
}
