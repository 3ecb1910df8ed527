package telegram

import (
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"sluice/modules/leads/pipeline"
)

const (
	// The newest page is checked for edits by each poll, and the rest of the watched posts by every sweepEvery-th.
	watchedPosts = 100
	sweepEvery   = 12

	maxGaps = 20
)

// ChannelCursor says which of a channel's messages have been read: those from Floor to Done, but for the gaps.
// A poll takes the newest page, and walks back from it through the gaps.
type ChannelCursor struct {
	Done int64 `json:"done"`
	// Floor is 0 until a walk has reached its horizon or the first post.
	Floor int64 `json:"floor,omitempty"`
	// Gaps run oldest first. One stays until its posts are shown: when it throttles, t.me answers with an empty page.
	Gaps []Gap `json:"gaps,omitempty"`
	// Before is the page that the walk takes next; 0 is the newest.
	Before int64 `json:"before,omitempty"`
	// Top is set in a cursor that was stored before there were gaps, during a walk from Top to Done.
	Top int64 `json:"top,omitempty"`

	// Watched holds a checksum of each recent message, which shows when one is edited.
	Watched map[int64]uint32 `json:"newest,omitempty"`
	Polls   int              `json:"polls,omitempty"`
}

// Gap is the unread messages between two ids.
type Gap struct {
	After  int64 `json:"after"`
	Before int64 `json:"before"`
	// Since ends the oldest gap. KeepOld says that the user asked for it, whatever the posts' age.
	Since   time.Time `json:"since,omitzero"`
	KeepOld bool      `json:"keepOld,omitempty"`
}

// Advance takes the page fetched at c.Before, and returns its unread posts and its edited ones.
// The walk goes on while next.Before is set. A channel's first walk ends at horizon.
func (c ChannelCursor) Advance(page Page, horizon time.Time) (posts, edits []pipeline.Post, next ChannelCursor) {
	next = c
	next.Gaps, next.Watched = slices.Clone(c.Gaps), map[int64]uint32{}
	maps.Copy(next.Watched, c.Watched)
	messages := slices.DeleteFunc(slices.Clone(page.Messages), func(m pipeline.Post) bool { return c.Before > 0 && *m.MsgID >= c.Before })
	if c.Top > 0 {
		next.open(c.Before, c.Top, horizon)
	}
	if c.Before == 0 {
		next.Polls = (c.Polls + 1) % sweepEvery
	}
	if len(messages) == 0 {
		if c.Before > 0 {
			next.Before = next.gapBelow(c.Before)
		}
		return nil, nil, next
	}
	if top := *messages[len(messages)-1].MsgID; top > next.Done {
		next.open(top+1, top, horizon)
	}

	for _, message := range slices.Backward(messages) {
		id, sum := *message.MsgID, crc32.ChecksumIEEE([]byte(message.Text))
		gap, unread := next.take(message)
		was, watched := next.Watched[id]
		if unread || watched {
			next.Watched[id] = sum
		}
		switch message.KeepOld = gap.KeepOld; {
		case message.Text == "":
		case unread:
			posts = append(posts, message)
		case watched && was != sum:
			edits = append(edits, message)
		}
	}
	slices.Reverse(posts)
	oldest := *messages[0].MsgID
	if !page.HasOlder {
		oldest = 1
	}
	next.walkTo(oldest, c.Before)
	return posts, edits, next
}

// open adds the gap between Done and before, with top as the newest message.
func (c *ChannelCursor) open(before, top int64, horizon time.Time) {
	gap := Gap{After: c.Done, Before: before}
	if c.Done == 0 {
		gap.Since = horizon
	}
	if len(c.Gaps) >= maxGaps { // reading some posts twice costs less than a call for each gap
		c.Gaps[1].After, c.Gaps[1].Since, c.Gaps[1].KeepOld = c.Gaps[0].After, c.Gaps[0].Since, c.Gaps[0].KeepOld
		c.Gaps = c.Gaps[1:]
	}
	c.Gaps, c.Done, c.Top = append(c.Gaps, gap), top, 0
}

// take returns the gap in which a message lies. One from before the gap's time closes it.
func (c *ChannelCursor) take(message pipeline.Post) (_ Gap, unread bool) {
	id := *message.MsgID
	i := slices.IndexFunc(c.Gaps, func(gap Gap) bool { return gap.After < id && id < gap.Before })
	switch {
	case i < 0:
		return Gap{}, false
	case !message.MsgAt.IsZero() && message.MsgAt.Before(c.Gaps[i].Since):
		c.Floor, c.Gaps = id+1, slices.Delete(c.Gaps, i, i+1)
		return Gap{}, false
	}
	return c.Gaps[i], true
}

// walkTo notes that the ids from oldest up to before were shown, and picks the next page.
func (c *ChannelCursor) walkTo(oldest, before int64) {
	var left []Gap
	for _, gap := range c.Gaps {
		if before == 0 || gap.Before <= before {
			gap.Before = min(gap.Before, oldest)
		}
		if gap.Before > gap.After+1 {
			left = append(left, gap)
		} else if gap.After == 0 {
			c.Floor = 1
		}
	}
	c.Gaps = left
	c.Before = c.gapBelow(oldest + 1)

	ids := slices.Sorted(maps.Keys(c.Watched))
	for ; len(ids) > watchedPosts; ids = ids[1:] {
		delete(c.Watched, ids[0])
	}
	if c.Polls == 0 && len(ids) > 0 && ids[0] < oldest {
		c.Before = oldest
	}
}

// gapBelow returns the page of the newest gap that ends below an id, or 0.
func (c *ChannelCursor) gapBelow(id int64) int64 {
	for _, gap := range slices.Backward(c.Gaps) {
		if gap.Before < id {
			return gap.Before
		}
	}
	return 0
}

// Backfill has the walk go back to since, and keep what it finds however old. Done must be set.
func (c *ChannelCursor) Backfill(since time.Time) {
	switch {
	case len(c.Gaps) > 0 && c.Gaps[0].After == 0:
		if c.Gaps[0].KeepOld = true; since.Before(c.Gaps[0].Since) {
			c.Gaps[0].Since = since
		}
	case c.Floor == 0: // stored before there were floors, so the posts are read once more
		c.Gaps = []Gap{{Before: c.Done + 1, Since: since, KeepOld: true}}
	case c.Floor > 1:
		c.Gaps = slices.Insert(c.Gaps, 0, Gap{Before: c.Floor, Since: since, KeepOld: true})
	}
	if c.Before == 0 && len(c.Gaps) > 0 {
		c.Before = c.Gaps[0].Before
	}
}
