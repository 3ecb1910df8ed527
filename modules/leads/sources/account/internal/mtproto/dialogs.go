package mtproto

import (
	"context"
	"slices"

	"github.com/gotd/td/tg"
)

// The kinds of dialog.
const (
	KindChannel = "channel"
	KindGroup   = "group"
	KindForum   = "forum"
	KindTopic   = "topic"
	KindPerson  = "person"
	KindBot     = "bot"
	KindSaved   = "saved"
)

const (
	pageSize = 100
	// maxListPages bounds a list at 5,000 dialogs or topics, the most recently active ones.
	maxListPages  = 50
	archiveFolder = 1
)

// codeSenders are Telegram's own chats, in which login codes arrive. They are never offered.
var codeSenders = []int64{777000, 489000}

// Dialog is a chat of the account's, or a topic of one.
type Dialog struct {
	Peer   Peer   `json:"peer"`
	Kind   string `json:"kind"`
	Title  string `json:"title"`
	Handle string `json:"handle,omitempty"`
	// Topic is a topic's own title, and Title then its forum's.
	Topic string `json:"topic,omitempty"`

	Archived bool     `json:"-"`
	Folders  []string `json:"-"`

	isContact, isGone, isMuted, isRead bool
}

// Name is the title, with a topic's after its forum's.
func (d Dialog) Name() string {
	if d.Topic != "" {
		return d.Title + " › " + d.Topic
	}
	return d.Title
}

// IsPrivate reports whether the chat is with one person, who may be the user.
func (d Dialog) IsPrivate() bool { return d.Kind == KindPerson || d.Kind == KindSaved }

// Dialogs lists the account's chats, the archived ones too, and the names of its folders.
// Telegram sends each chat's last message along, of which only the number and the date are looked at.
// Even with an error, it may have listed the most recently active ones.
func (c *Client) Dialogs(ctx context.Context) (dialogs []Dialog, folders []string, err error) {
	filters, err := c.api.MessagesGetDialogFilters(ctx)
	if err != nil {
		return nil, nil, explain(err)
	}
	dialogs, err = c.listDialogs(ctx)
	return dialogs, fileInFolders(dialogs, filters.Filters), explain(err)
}

func (c *Client) listDialogs(ctx context.Context) (dialogs []Dialog, err error) {
	request := &tg.MessagesGetDialogsRequest{OffsetPeer: &tg.InputPeerEmpty{}, Limit: pageSize}
	listed := map[string]bool{}
	for range maxListPages {
		answer, err := c.api.MessagesGetDialogs(ctx, request)
		if err != nil {
			return dialogs, err
		}
		page, ok := answer.AsModified()
		if !ok {
			return dialogs, unexpected(answer)
		}
		known, before := directoryOf(page.GetUsers(), page.GetChats()), len(listed)
		for _, entry := range page.GetDialogs() {
			row, ok := entry.(*tg.Dialog)
			if !ok || listed[peerOf(row.Peer).Key()] {
				continue
			}
			d := known.find(row.Peer)
			listed[peerOf(row.Peer).Key()] = true
			if date := dateOf(page.GetMessages(), d.Peer, row.TopMessage); date != 0 {
				request.OffsetDate, request.OffsetID, request.OffsetPeer, request.ExcludePinned = date, row.TopMessage, d.Peer.input(), true
			}
			d.Archived, d.isMuted, d.isRead = row.FolderID == archiveFolder, row.NotifySettings.MuteUntil > 0, row.UnreadCount == 0 && !row.UnreadMark
			if d.Kind != "" && !d.isGone && (d.Peer.Kind != peerUser || !slices.Contains(codeSenders, d.Peer.ID)) {
				dialogs = append(dialogs, d)
			}
		}
		if _, isWhole := answer.(*tg.MessagesDialogs); isWhole || len(listed) == before {
			break
		}
	}
	return dialogs, nil
}

func dateOf(messages []tg.MessageClass, chat Peer, id int) int {
	for _, message := range messages {
		if m, ok := message.AsNotEmpty(); ok && m.GetID() == id && peerOf(m.GetPeerID()).Key() == chat.Key() {
			return m.GetDate()
		}
	}
	return 0
}

// fileInFolders applies the folders' rules, which Telegram leaves to its clients.
func fileInFolders(dialogs []Dialog, filters []tg.DialogFilterClass) (names []string) {
	for _, filter := range filters {
		folder, ok := filter.(*tg.DialogFilter)
		if shared, isShared := filter.(*tg.DialogFilterChatlist); isShared {
			folder = &tg.DialogFilter{Title: shared.Title, PinnedPeers: shared.PinnedPeers, IncludePeers: shared.IncludePeers}
		} else if !ok {
			continue
		}
		if !slices.Contains(names, folder.Title.Text) {
			names = append(names, folder.Title.Text)
		}
		for i, d := range dialogs {
			if holds(folder, d) {
				dialogs[i].Folders = append(dialogs[i].Folders, folder.Title.Text)
			}
		}
	}
	return names
}

func holds(folder *tg.DialogFilter, d Dialog) bool {
	names := func(peer tg.InputPeerClass) bool {
		_, isSelf := peer.(*tg.InputPeerSelf)
		named := peerOf(peer)
		return isSelf && d.Kind == KindSaved || named.Kind == d.Peer.Kind && named.ID == d.Peer.ID
	}
	switch {
	case slices.ContainsFunc(folder.PinnedPeers, names), slices.ContainsFunc(folder.IncludePeers, names):
		return true
	case slices.ContainsFunc(folder.ExcludePeers, names), folder.ExcludeArchived && d.Archived, folder.ExcludeMuted && d.isMuted, folder.ExcludeRead && d.isRead:
		return false
	case d.Kind == KindChannel:
		return folder.Broadcasts
	case d.Kind == KindGroup, d.Kind == KindForum:
		return folder.Groups
	case d.Kind == KindBot:
		return folder.Bots
	case d.isContact, d.Kind == KindSaved:
		return folder.Contacts
	}
	return folder.NonContacts
}

// Topics lists a forum's topics.
func (c *Client) Topics(ctx context.Context, forum Dialog) (topics []Dialog, err error) {
	request := &tg.MessagesGetForumTopicsRequest{Peer: forum.Peer.input(), Limit: pageSize}
	listed := map[int]bool{}
	for range maxListPages {
		page, err := c.api.MessagesGetForumTopics(ctx, request)
		if err != nil {
			return topics, explain(err)
		}
		before := len(topics)
		for _, entry := range page.Topics {
			if topic, ok := entry.(*tg.ForumTopic); ok && !listed[topic.ID] {
				d := forum
				d.Kind, d.Peer.Topic, d.Topic = KindTopic, topic.ID, topic.Title
				topics, listed[topic.ID] = append(topics, d), true
				request.OffsetTopic, request.OffsetID, request.OffsetDate = topic.ID, topic.TopMessage, topic.Date
				if !page.OrderByCreateDate {
					request.OffsetDate = dateOf(page.Messages, forum.Peer, topic.TopMessage)
				}
			}
		}
		if len(topics) == before || len(topics) >= page.Count {
			break
		}
	}
	return topics, nil
}
