package telegram

// The reader of users' accounts shapes its posts with these, so that they are like a bot's.

// Entity marks a part of a text.
type Entity = entity

// WithLinks writes out the links that are hidden behind a text's words.
func WithLinks(text string, entities []Entity) string { return withLinks(text, entities) }

// PublicLink leads to a post of a chat that has a handle.
func PublicLink(handle string, messageID int64) string { return publicLink(handle, messageID) }

// Origin names the channel that a post was forwarded from.
func Origin(handle, title string) string {
	if handle != "" {
		return "@" + handle
	}
	return title
}
