package mtproto

import (
	"cmp"
	"fmt"
	"time"

	"github.com/gotd/td/tg"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/leads/sources/internal/telegram"
)

// NewCursor returns the position before all of a dialog that a user reads. A
// channel is named as the other readers name it, so a post that two of them read waits once.
func NewCursor(user int64, d Dialog) Cursor {
	id := telegram.DialogOfID(d.Peer.ID)
	if d.Peer.Kind != peerChannel { // each account has its own numbers for these chats' messages
		id = fmt.Sprintf("tg_%s_%d", d.Peer.Key(), user)
	} else if d.Handle != "" {
		id = telegram.DialogOfHandle(d.Handle)
	}
	return Cursor{Dialog: d, DialogID: id}
}

// post has no text for a message that is no post, such as a sticker.
func (c *Cursor) post(m *tg.Message, known directory) pipeline.Post {
	id, d := int64(m.ID), c.Dialog
	post := pipeline.Post{
		Text: textOf(m, known), DialogID: c.DialogID, MsgID: &id, MsgAt: time.Unix(int64(m.Date), 0),
		Channel: kanban.Channel{Name: d.Name(), Hue: markup.Hue(c.DialogID)}, Author: authorOf(m, known),
	}
	if _, isNewer := m.Media.(*tg.MessageMediaUnsupported); post.Text == "" && (isNewer || len(m.RichMessage.Blocks) > 0) {
		post.Text = pipeline.Unreadable
	}
	if d.IsPrivate() { // its title is a person's name, which belongs in the author, where it can be masked
		post.Channel.Name = "Telegram"
	}
	if d.Peer.Kind == peerChannel {
		if post.Link = telegram.MembersLink(d.Peer.ID, id); d.Handle != "" {
			post.Link, post.Channel.Handle = telegram.PublicLink(d.Handle, id), d.Handle
		}
	}
	if origin := known.find(m.FwdFrom.FromID); origin.Peer.Kind == peerChannel && origin.Peer.ID != d.Peer.ID {
		post.ForwardedFrom = telegram.Origin(origin.Handle, origin.Title)
	}
	return post
}

func authorOf(m *tg.Message, known directory) string {
	sender := known.find(m.FromID)
	if origin, isForwarded := m.GetFwdFrom(); isForwarded {
		if sender = known.find(origin.FromID); sender.Peer.Kind == peerUser {
			return sender.signature()
		}
		return cmp.Or(origin.FromName, origin.PostAuthor, sender.signature())
	}
	switch chat := peerOf(m.PeerID); {
	case m.FromID == nil && chat.Kind == peerUser && !m.Out: // a private chat names no sender
		return known.find(m.PeerID).signature()
	case m.FromID == nil, peerOf(m.FromID) == chat && chat.Kind == peerChannel:
		return m.PostAuthor
	}
	return cmp.Or(sender.signature(), m.PostAuthor)
}

// textOf covers captions too, which the protocol keeps in the same field.
func textOf(m *tg.Message, known directory) string {
	var links []telegram.Entity
	for _, entity := range m.Entities {
		link := telegram.Entity{Offset: entity.GetOffset(), Length: entity.GetLength()}
		switch e := entity.(type) {
		case *tg.MessageEntityTextURL:
			link.URL = e.URL
		case *tg.MessageEntityMentionName:
			link.User.Username = known.find(&tg.PeerUser{UserID: e.UserID}).Handle
		}
		links = append(links, link)
	}
	var buttons []markup.Button
	if keyboard, ok := m.ReplyMarkup.(*tg.ReplyInlineMarkup); ok {
		for _, row := range keyboard.Rows {
			for _, button := range row.Buttons {
				buttons = append(buttons, markup.Button{Label: button.Text, Address: buttonAddress(button.Type)})
			}
		}
	}
	return markup.WithButtons(cmp.Or(blocksText(m.RichMessage.Blocks), telegram.WithLinks(m.Message, links)), buttons)
}
