package settings

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"sluice/modules/leads/textparse"
)

// Masked returns the settings without the blocked authors, and without the contacts in the profile and the templates.
func (s Settings) Masked() Settings {
	s.BlockedAuthors, s.ReplyTemplates = slices.Repeat([]string{textparse.Masked}, len(s.BlockedAuthors)), slices.Clone(s.ReplyTemplates)
	texts := []*string{&s.Profile}
	for i := range s.ReplyTemplates {
		texts = append(texts, &s.ReplyTemplates[i].Name, &s.ReplyTemplates[i].Text)
	}
	textparse.MaskContacts(nil, texts...)
	return s
}

// OverMask takes the changes of someone who sees the settings masked. It leaves out a masked value
// that they hand back as it was shown, and reports whether the rest keeps clear of what they cannot read.
func (s Settings) OverMask(changes Changes) (rest Changes, isClear bool) {
	shown, rest := s.Masked(), maps.Clone(changes)
	// No author may be blocked, even a first one: a guess would tell who wrote a post.
	return rest, dropSame(rest, "blockedAuthors", shown.BlockedAuthors) &&
		(shown.Profile == s.Profile || dropSame(rest, "profile", shown.Profile)) &&
		(slices.Equal(shown.ReplyTemplates, s.ReplyTemplates) || dropSame(rest, "replyTemplates", shown.ReplyTemplates))
}

// dropSame removes a change that sets what was shown, and reports false for one that sets anything else.
func dropSame[T any](changes Changes, key string, shown T) bool {
	var given T
	raw, isGiven := changes[key]
	delete(changes, key)
	return !isGiven || json.Unmarshal(raw, &given) == nil && reflect.DeepEqual(given, shown)
}
