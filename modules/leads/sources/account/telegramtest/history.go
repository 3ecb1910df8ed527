package telegramtest

import (
	"context"
	"slices"

	"github.com/gotd/td/tg"
)

func (s *Server) addHistory() {
	s.methods.OnMessagesGetHistory(func(_ context.Context, r *tg.MessagesGetHistoryRequest) (tg.MessagesMessagesClass, error) {
		return s.history(r, 0)
	})
	s.methods.OnMessagesGetReplies(func(_ context.Context, r *tg.MessagesGetRepliesRequest) (tg.MessagesMessagesClass, error) {
		return s.history(&tg.MessagesGetHistoryRequest{Peer: r.Peer, OffsetID: r.OffsetID, OffsetDate: r.OffsetDate, AddOffset: r.AddOffset, Limit: r.Limit}, r.MsgID)
	})
	s.methods.OnUpdatesGetChannelDifference(s.difference)
	s.methods.OnMessagesGetRichMessage(func(_ context.Context, r *tg.MessagesGetRichMessageRequest) (tg.MessagesMessagesClass, error) {
		c, err := s.find(r.Peer)
		if err != nil {
			return nil, err
		}
		whole := *c.messages[slices.IndexFunc(c.messages, func(m *tg.Message) bool { return m.ID == r.ID })]
		whole.RichMessage = richMessage(c.whole[r.ID])
		return &tg.MessagesMessages{Messages: []tg.MessageClass{&whole}}, nil
	})
}

func richMessage(text string) tg.RichMessage {
	return tg.RichMessage{Blocks: []tg.PageBlockClass{&tg.PageBlockParagraph{Text: &tg.TextPlain{Text: text}}}}
}

// history follows Telegram's paging: of the messages, newest first, it gives Limit
// from AddOffset places after the first one that is older than the offset.
func (s *Server) history(r *tg.MessagesGetHistoryRequest, topic int) (tg.MessagesMessagesClass, error) {
	c, err := s.find(r.Peer)
	if err != nil {
		return nil, err
	}
	if topic == 0 {
		c.reads++
	}
	var all []tg.MessageClass
	start := 0
	for _, m := range slices.Backward(c.messages) {
		if reply, ok := m.ReplyTo.(*tg.MessageReplyHeader); topic == 0 || ok && reply.ReplyToMsgID == topic {
			if all = append(all, m); r.OffsetID != 0 && m.ID >= r.OffsetID || r.OffsetDate != 0 && m.Date >= r.OffsetDate {
				start++
			}
		}
	}
	end := min(max(start+r.AddOffset+r.Limit, 0), len(all))
	if r.AddOffset == 0 { // a short page lacks the end that is far from the offset
		end = min(end, start+shortPage)
	}
	page := all[min(max(start+r.AddOffset, end-shortPage, 0), end):end]
	if c.upgrade != nil && end <= shortPage && r.AddOffset < 0 && r.OffsetID <= c.upgrade.ID {
		page = append([]tg.MessageClass{c.upgrade}, page...)
	}
	chats, users := s.entities()
	if c.Kind == Channel || c.Kind == Supergroup {
		return &tg.MessagesChannelMessages{Pts: len(c.log) + 1, Count: len(all), Messages: page, Chats: chats, Users: users}, nil
	}
	return &tg.MessagesMessagesSlice{Count: len(all), Messages: page, Chats: chats, Users: users}, nil
}

func (s *Server) difference(_ context.Context, r *tg.UpdatesGetChannelDifferenceRequest) (tg.UpdatesChannelDifferenceClass, error) {
	channel := r.Channel.(*tg.InputChannel)
	c, err := s.find(&tg.InputPeerChannel{ChannelID: channel.ChannelID, AccessHash: channel.AccessHash})
	if err != nil {
		return nil, err
	}
	c.reads++
	from := r.Pts - 1
	switch {
	case from < c.logStart:
		return &tg.UpdatesChannelDifferenceTooLong{Final: true, Dialog: &tg.Dialog{Peer: c.peer(), Pts: len(c.log) + 1}}, nil
	case from == len(c.log):
		return &tg.UpdatesChannelDifferenceEmpty{Final: true, Pts: r.Pts}, nil
	}
	end := min(from+shortPage, len(c.log))
	page := &tg.UpdatesChannelDifference{Final: end == len(c.log), Pts: end + 1}
	page.Chats, page.Users = s.entities()
	for _, update := range c.log[from:end] {
		if posted, ok := update.(*tg.UpdateNewChannelMessage); ok {
			page.NewMessages = append(page.NewMessages, posted.Message)
		} else {
			page.OtherUpdates = append(page.OtherUpdates, update)
		}
	}
	return page, nil
}
