package mtproto

import (
	"context"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gotd/td/tg"
	"github.com/gotd/td/tgerr"

	"sluice/modules/leads/pipeline"
)

// recentPosts is how many of a dialog's latest posts a walk compares with what they were.
const recentPosts = 100

// Cursor is a position in a dialog.
//
// A dialog is first walked: its history is read from the oldest post wanted to the newest. A channel or a
// supergroup then follows its own log of changes. Other chats share one log for the whole account, and
// topics one for the whole forum, which hold what was not ticked; so these are walked again each time.
type Cursor struct {
	Dialog Dialog `json:"dialog"`
	// DialogID is what the pipeline calls it. It stays when the chat's handle changes, so that edits find their cards.
	DialogID string `json:"dialogId"`

	// Floor is the last message that was too old to read; nil at first. Last is the newest one read.
	Floor *int `json:"floor,omitempty"`
	Last  int  `json:"last,omitempty"`
	// Walked is how far the walk under way has come, and nil between walks.
	Walked *int `json:"walked,omitempty"`
	// Pts is the position in the log.
	Pts int `json:"pts,omitempty"`
	// Recent holds the checksums of the latest posts.
	Recent map[int]uint32 `json:"recent,omitempty"`
	// Moved says that the group goes on as a supergroup.
	Moved bool `json:"moved,omitempty"`
}

// Batch is what one call to a dialog gave.
type Batch struct {
	New, Edited []pipeline.Post
	Deleted     []int64
	// Next lies past all these. More says that the dialog has more to give at once.
	Next Cursor
	More bool
	// Backfilled is the time that [Client.ReadBack] was given, once it has reached it.
	Backfilled *time.Time
}

// Read takes one step from a cursor. A new cursor starts at since.
func (c *Client) Read(ctx context.Context, from Cursor, since time.Time) (Batch, error) {
	b := Batch{Next: from, More: true}
	b.Next.Recent = map[int]uint32{}
	maps.Copy(b.Next.Recent, from.Recent)
	err := c.pace(ctx)
	switch {
	case err != nil:
	case from.Moved:
		err = errMoved
	case from.Floor == nil:
		err = c.findFloor(ctx, &b, since)
	case from.Pts > 0 && from.Walked == nil:
		err = c.followLog(ctx, &b)
	default:
		err = c.walk(ctx, &b)
	}
	ids := slices.Sorted(maps.Keys(b.Next.Recent))
	for _, id := range ids[:max(len(ids)-recentPosts, 0)] {
		delete(b.Next.Recent, id)
	}
	return b, explain(err)
}

func (c *Client) history(ctx context.Context, peer Peer, r tg.MessagesGetHistoryRequest) (tg.ModifiedMessagesMessages, error) {
	var (
		answer tg.MessagesMessagesClass
		err    error
	)
	if r.Peer = peer.input(); peer.Topic == 0 {
		answer, err = c.api.MessagesGetHistory(ctx, &r)
	} else {
		answer, err = c.api.MessagesGetReplies(ctx, &tg.MessagesGetRepliesRequest{
			Peer: r.Peer, MsgID: peer.Topic, OffsetID: r.OffsetID, OffsetDate: r.OffsetDate, AddOffset: r.AddOffset, Limit: r.Limit,
		})
	}
	if err != nil {
		return nil, err
	}
	page, ok := answer.AsModified()
	if !ok {
		return nil, unexpected(answer)
	}
	return page, nil
}

func (c *Client) findFloor(ctx context.Context, b *Batch, since time.Time) error {
	page, err := c.history(ctx, b.Next.Dialog.Peer, tg.MessagesGetHistoryRequest{OffsetDate: int(max(since.Unix(), 1)), Limit: 1})
	if err != nil {
		return err
	}
	for _, message := range page.GetMessages() {
		b.Next.Last = message.GetID()
	}
	b.Next.Floor = new(b.Next.Last)
	return nil
}

// walk reads the next page upwards. Only an empty page ends a walk, since Telegram gives short ones in the middle too.
func (c *Client) walk(ctx context.Context, b *Batch) error {
	next, after := &b.Next, b.Next.Last
	if next.Walked != nil {
		after = *next.Walked
	} else if len(next.Recent) > 0 {
		after = slices.Min(slices.Collect(maps.Keys(next.Recent))) - 1
	}
	page, err := c.history(ctx, next.Dialog.Peer, tg.MessagesGetHistoryRequest{OffsetID: after + 1, AddOffset: -pageSize, Limit: pageSize})
	if err != nil {
		return err
	}
	// The log is followed from the start of the walk, so that it covers what changes during it.
	if channel, ok := page.(*tg.MessagesChannelMessages); ok && next.Pts == 0 && next.Dialog.Peer.Topic == 0 {
		next.Pts = channel.Pts
	}
	messages, upTo := map[int]tg.MessageClass{}, after
	for _, message := range page.GetMessages() {
		if id := message.GetID(); id > after {
			messages[id], upTo = message, max(upTo, id)
		}
	}
	if next.Walked = &upTo; len(messages) == 0 {
		next.Walked, upTo, b.More = nil, math.MaxInt, false
	}
	for id := range next.Recent {
		if _, isEmpty := messages[id].(*tg.MessageEmpty); id > after && id <= upTo && (messages[id] == nil || isEmpty) {
			b.delete(id)
		}
	}
	return c.take(ctx, b, messages, directoryOf(page.GetUsers(), page.GetChats()))
}

func (c *Client) followLog(ctx context.Context, b *Batch) error {
	peer := b.Next.Dialog.Peer
	answer, err := c.api.UpdatesGetChannelDifference(ctx, &tg.UpdatesGetChannelDifferenceRequest{
		Channel: &tg.InputChannel{ChannelID: peer.ID, AccessHash: peer.AccessHash}, Filter: &tg.ChannelMessagesFilterEmpty{}, Pts: b.Next.Pts, Limit: pageSize,
	})
	if err != nil && !tgerr.Is(err, "PERSISTENT_TIMESTAMP_INVALID", "PERSISTENT_TIMESTAMP_EMPTY") {
		return err
	}
	switch log := answer.(type) {
	case *tg.UpdatesChannelDifferenceEmpty:
		b.Next.Pts, b.More = log.Pts, false
	case *tg.UpdatesChannelDifference:
		b.Next.Pts, b.More = log.Pts, !log.Final
		messages := map[int]tg.MessageClass{}
		for _, message := range log.NewMessages {
			messages[message.GetID()] = message
		}
		for _, update := range log.OtherUpdates {
			switch u := update.(type) {
			case *tg.UpdateNewChannelMessage:
				messages[u.Message.GetID()] = u.Message
			case *tg.UpdateEditChannelMessage:
				messages[u.Message.GetID()] = u.Message
			case *tg.UpdateDeleteChannelMessages:
				for _, id := range u.Messages {
					delete(messages, id)
					b.delete(id)
				}
			}
		}
		return c.take(ctx, b, messages, directoryOf(log.Users, log.Chats))
	default: // the log no longer reaches back to the cursor, so a walk closes the gap
		b.Next.Pts = 0
	}
	return nil
}

func (b *Batch) delete(id int) {
	b.Deleted = append(b.Deleted, int64(id))
	delete(b.Next.Recent, id)
}

// take sorts messages into the new, the edited, and those that were read as they are.
func (c *Client) take(ctx context.Context, b *Batch, messages map[int]tg.MessageClass, known directory) error {
	next := &b.Next
	if now, ok := known[next.Dialog.Peer.chat().Key()]; ok && now.Title != "" {
		next.Dialog.Title, next.Dialog.Handle = now.Title, now.Handle
	}
	for _, id := range slices.Sorted(maps.Keys(messages)) {
		isNew := id > next.Last
		next.Last = max(next.Last, id)
		if service, ok := messages[id].(*tg.MessageService); ok {
			_, moves := service.Action.(*tg.MessageActionChatMigrateTo)
			next.Moved = next.Moved || moves
		}
		m, ok := messages[id].(*tg.Message)
		if !ok || id <= *next.Floor {
			continue
		}
		post := next.post(m, known)
		sum := crc32.ChecksumIEEE([]byte(post.Text))
		// A reaction counts as an edit too, so a post that is remembered goes by its text.
		if before, remembered := next.Recent[id]; post.Text == "" || !isNew && (remembered && before == sum || !remembered && m.EditDate == 0) {
			continue
		}
		next.Recent[id] = sum
		if m.RichMessage.Part {
			whole, err := c.wholeMessage(ctx, next.Dialog.Peer, m)
			if err != nil {
				return err
			}
			post = next.post(whole, known)
		}
		if isNew {
			b.New = append(b.New, post)
		} else {
			post.MsgAt = time.Unix(int64(max(m.Date, m.EditDate)), 0)
			b.Edited = append(b.Edited, post)
		}
	}
	return nil
}

// wholeMessage fetches a long rich message, of which the history holds the start.
func (c *Client) wholeMessage(ctx context.Context, peer Peer, start *tg.Message) (*tg.Message, error) {
	answer, err := c.api.MessagesGetRichMessage(ctx, &tg.MessagesGetRichMessageRequest{Peer: peer.input(), ID: start.ID})
	if tgerr.IsCode(err, 400) { // it is deleted by now, which must not stop the dialog for good
		return start, nil
	} else if err != nil {
		return nil, err
	}
	if page, ok := answer.AsModified(); ok {
		for _, message := range page.GetMessages() {
			if whole, ok := message.(*tg.Message); ok && whole.ID == start.ID {
				return whole, nil
			}
		}
	}
	return start, nil
}
