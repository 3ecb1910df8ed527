package mtproto

import (
	"context"
	"slices"
	"time"

	"github.com/gotd/td/tg"
)

// ReadBack takes one step down from a cursor's floor, which must be set, towards since. It keeps what it finds however old.
func (c *Client) ReadBack(ctx context.Context, from Cursor, since time.Time) (Batch, error) {
	b, floor := Batch{Next: from, More: true}, *from.Floor
	if err := c.pace(ctx); err != nil {
		return b, explain(err)
	}
	page, err := c.history(ctx, from.Dialog.Peer, tg.MessagesGetHistoryRequest{OffsetID: floor + 1, Limit: pageSize})
	if err != nil {
		return b, explain(err)
	}
	known := directoryOf(page.GetUsers(), page.GetChats())
	messages := slices.SortedFunc(slices.Values(page.GetMessages()), func(a, b tg.MessageClass) int { return b.GetID() - a.GetID() })
	for _, message := range messages {
		m, isPost := message.(*tg.Message)
		if isPost && int64(m.Date) < since.Unix() {
			break
		}
		if message.GetID() > floor {
			continue
		}
		if floor = message.GetID() - 1; !isPost {
			continue
		}
		if m.RichMessage.Part {
			if m, err = c.wholeMessage(ctx, from.Dialog.Peer, m); err != nil {
				return b, explain(err)
			}
		}
		if post := b.Next.post(m, known); post.Text != "" {
			post.KeepOld = true
			b.New = append(b.New, post)
		}
	}
	if b.Next.Floor = &floor; floor == *from.Floor {
		b.Backfilled = &since
	}
	return b, nil
}
