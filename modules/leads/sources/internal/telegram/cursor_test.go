package telegram

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"sluice/modules/leads/pipeline"
)

// walker reads a channel whose pages hold four posts.
type walker struct {
	channel     []pipeline.Post
	cursor      ChannelCursor
	horizon     time.Time
	read, edits []int64
	pages       int
}

func (w *walker) publish(id int64, at time.Time, text string) {
	w.channel = append(w.channel, pipeline.Post{MsgID: &id, MsgAt: at, Text: text})
}

func (w *walker) step(throttled bool) {
	end := len(w.channel)
	for w.cursor.Before > 0 && end > 0 && *w.channel[end-1].MsgID >= w.cursor.Before {
		end--
	}
	page := Page{Messages: w.channel[max(end-4, 0):end], HasOlder: end > 4}
	if w.pages++; throttled {
		page = Page{}
	}
	posts, edits, next := w.cursor.Advance(page, w.horizon)
	w.cursor = next
	for _, post := range posts {
		w.read = append(w.read, *post.MsgID)
	}
	for _, post := range edits {
		w.edits = append(w.edits, *post.MsgID)
	}
}

func (w *walker) poll() {
	for w.step(false); w.cursor.Before > 0; {
		w.step(false)
	}
}

// Posts arrive, with gaps in their ids, at any point of a walk, and any page may come back empty.
func TestACursorReadsEachPostOnce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		w := &walker{horizon: time.Now()}
		var lastID int64
		publish := func(at time.Time) (ids []int64) {
			for range rapid.IntRange(0, 12).Draw(t, "posts") {
				lastID += rapid.Int64Range(1, 3).Draw(t, "gap")
				text := rapid.SampledFrom([]string{"text", ""}).Draw(t, "text")
				if w.publish(lastID, at, text); text != "" {
					ids = append(ids, lastID)
				}
			}
			return ids
		}
		publish(w.horizon.Add(-2 * time.Hour))
		older := publish(w.horizon.Add(-time.Hour))
		var want []int64
		for range rapid.IntRange(1, 15).Draw(t, "rounds") {
			want = append(want, publish(w.horizon)...)
			w.step(rapid.Bool().Draw(t, "throttled"))
		}
		w.poll()
		w.poll()
		require.ElementsMatch(t, want, w.read)

		for i := 0; i < 2 && lastID > 0; i++ {
			w.cursor.Backfill(w.horizon.Add(-time.Hour))
			w.poll()
		}
		require.ElementsMatch(t, append(want, older...), w.read)
		require.Empty(t, w.edits)
		require.Empty(t, w.cursor.Gaps)
	})
}

func walkerOf(posts int64) *walker {
	w := &walker{}
	for id := range posts {
		w.publish(id+1, time.Now(), "text")
	}
	return w
}

func TestGapsThatNeverFillAreBounded(t *testing.T) {
	t.Parallel()
	w := &walker{}
	for id := range int64(500) {
		if w.publish(id+1, time.Now(), "text"); id%10 == 9 {
			for w.step(false); w.cursor.Before > 0; {
				w.step(true)
			}
		}
	}
	assert.Len(t, w.read, 200, "new posts still come")
	assert.Len(t, w.cursor.Gaps, maxGaps)
	w.poll()
	for id := range int64(500) {
		require.Contains(t, w.read, id+1)
	}
}

func TestEditsAreSeenAtOnceOnTheNewestPageAndLaterBehindIt(t *testing.T) {
	t.Parallel()
	w := walkerOf(150)
	w.poll()
	w.channel[148].Text, w.channel[60].Text, w.channel[10].Text, w.pages = "filled", "filled", "filled", 0
	w.poll()
	assert.Equal(t, []int64{149}, w.edits)
	assert.Equal(t, 1, w.pages)
	for range 2 * sweepEvery {
		w.poll()
	}
	assert.Equal(t, []int64{149, 61}, w.edits)
	assert.Len(t, w.read, 150)
}

func TestAWalkThatAnEarlierVersionStoredGoesOn(t *testing.T) {
	t.Parallel()
	w := walkerOf(22)
	require.NoError(t, json.Unmarshal([]byte(`{"done":5,"before":11,"top":20}`), &w.cursor))
	w.poll()
	w.poll()
	assert.ElementsMatch(t, []int64{6, 7, 8, 9, 10, 21, 22}, w.read)
}
