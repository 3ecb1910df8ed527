// Package telegram reads posts from public channels' pages and from the Bot API.
package telegram

import (
	"fmt"
	"strconv"
	"strings"
)

// channelIDBase is what the Bot API subtracts a channel's id from. Exports and links use the id itself.
const channelIDBase = -1_000_000_000_000

func plainID(chatID int64) int64 {
	if chatID < channelIDBase {
		return channelIDBase - chatID
	}
	return chatID
}

// DialogOfID names a chat that has no handle.
func DialogOfID(chatID int64) string { return "tg_" + strconv.FormatInt(plainID(chatID), 10) }

// DialogOfHandle is the same for a channel's page and for a bot, so a post that both read waits once.
func DialogOfHandle(handle string) string { return "tg_" + strings.ToLower(handle) }

// MembersLink leads to a post of a channel or supergroup, for those who have joined it.
func MembersLink(chatID, messageID int64) string {
	return fmt.Sprintf("https://t.me/c/%d/%d", plainID(chatID), messageID)
}

// PublicLink leads to a post of a chat that has a handle.
func PublicLink(handle string, messageID int64) string {
	return fmt.Sprintf("https://t.me/%s/%d", handle, messageID)
}

// Origin names the channel that a post was forwarded from.
func Origin(handle, title string) string {
	if handle != "" {
		return "@" + handle
	}
	return title
}
