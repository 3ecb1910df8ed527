package feed

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"sluice/modules/leads/pipeline"
)

// remembered is how many keys, two for most items, are still known after their items have left the feed, in case they come back.
const remembered = 2000

// Cursor lists the keys of the items that have been read, the latest last. Feeds keep no
// order and backdate items, so a time would not do.
type Cursor struct {
	Seen         []int64 `json:"seen"`
	ETag         string  `json:"etag,omitempty"`
	LastModified string  `json:"lastModified,omitempty"`
}

// identity tells an item from the others. Some feeds give every item one guid, and some one link too.
type identity struct {
	guid, link, title, text string

	// The item was read before if any key of knownBy is in the cursor. It leaves keys there.
	knownBy, keys []int64
}

// keyOf fits a JavaScript number.
func keyOf(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 11)
}

// identify gives each post its MsgID. An item with a guid of its own stays itself while it keeps either its
// link or its title. Those that share one go by the first of link, title and text that is theirs alone.
func (f *Feed) identify() {
	uses := map[int64]int{}
	for i := range f.items {
		item := &f.items[i]
		item.keys = []int64{keyOf(item.guid), keyOf(item.guid, "link", item.link), keyOf(item.guid, "title", cmp.Or(item.title, item.text))}
		for _, key := range item.keys {
			uses[key]++
		}
	}
	for i := range f.items {
		item := &f.items[i]
		own := slices.IndexFunc(item.keys, func(key int64) bool { return uses[key] == 1 })
		switch {
		case item.guid == "" && own >= 0:
			item.keys = []int64{keyOf(item.link, cmp.Or(item.title, item.text))}
			item.knownBy = item.keys
		case own == 0:
			item.knownBy, item.keys = item.keys, item.keys[1:]
		case own > 0:
			item.knownBy, item.keys = item.keys[own:own+1], item.keys[1:]
		case item.title == "":
			item.knownBy, item.keys = item.keys[2:], item.keys[1:]
		default:
			item.knownBy = []int64{keyOf(item.guid, item.link, item.title, item.text)}
			item.keys = append(item.keys[1:], item.knownBy[0])
		}
		f.Posts[i].MsgID = &item.knownBy[0]
	}
}

// unseen returns the posts that are not in seen, and seen with them in. Only a
// whole feed shows which items have left it, and so may be forgotten.
func (f *Feed) unseen(seen []int64, whole bool) (fresh []pipeline.Post, next []int64) {
	known, present, taken := make(map[int64]bool, len(seen)), map[int64]bool{}, map[int64]bool{}
	for _, key := range seen {
		known[key] = true
	}
	for i, item := range f.items {
		if id := item.knownBy[0]; !taken[id] && !slices.ContainsFunc(item.knownBy, func(key int64) bool { return known[key] }) {
			taken[id], fresh = true, append(fresh, f.Posts[i])
		}
		for _, key := range item.keys {
			if !present[key] {
				present[key], next = true, append(next, key)
			}
		}
	}
	gone := slices.DeleteFunc(slices.Clone(seen), func(key int64) bool { return present[key] })
	keep := remembered
	if !whole || len(f.items) == 0 {
		keep += 2 * maxItems
	}
	return fresh, append(gone[max(len(gone)-keep, 0):], next...)
}
