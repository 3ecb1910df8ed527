package telegramtest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gotd/td/tg"
	"github.com/gotd/td/tgerr"
)

// Kind is a kind of chat.
type Kind int

// The kinds of chat.
const (
	Channel Kind = iota
	Supergroup
	SmallGroup
	Person
)

// shortPage is the most that a page holds, whatever is asked for.
const shortPage = 40

// Chat is one of the user's. A supergroup with topics is a forum, and its topics' numbers count from 1.
type Chat struct {
	ID            int64
	Kind          Kind
	Title, Handle string
	Topics        []string
	Archived      bool

	server   *Server
	messages []*tg.Message  // oldest first
	whole    map[int]string // the texts of rich messages
	// log holds a channel's changes: the one at index i has the pts i+2. Those before logStart are forgotten.
	log       []tg.UpdateClass
	logStart  int
	reads     int
	isPrivate bool
	upgrade   *tg.MessageService
}

// Message is a post to make.
type Message struct {
	Text string
	// Age is how long ago it was posted.
	Age   time.Duration
	Topic int
	// From is its sender in a group, and ForwardedFrom its origin.
	From, ForwardedFrom *Chat
	// Unsupported makes it of a kind that is newer than the client.
	Unsupported bool
	// Rich makes it a rich message, of which the history holds only the first line.
	Rich bool
}

func accessHash(id int64) int64 { return id*7919 + 1<<60 }

// Add gives the user a chat. Its ID may be left out.
func (s *Server) Add(chat Chat) *Chat {
	s.mu.Lock()
	defer s.mu.Unlock()
	chat.server, chat.whole, chat.ID = s, map[int]string{}, cmp.Or(chat.ID, int64(1000+len(s.chats)))
	s.chats = append(s.chats, &chat)
	return &chat
}

// AddFolder adds a folder of the given chats, and of all groups if withGroups is set.
func (s *Server) AddFolder(name string, withGroups bool, chats ...*Chat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	folder := &tg.DialogFilter{ID: len(s.folders) + 2, Title: tg.TextWithEntities{Text: name}, Groups: withGroups}
	for _, chat := range chats {
		folder.IncludePeers = append(folder.IncludePeers, chat.input())
	}
	s.folders = append(s.folders, folder)
}

// Post adds a message, and returns its number.
func (c *Chat) Post(post Message) int {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.server.lastID += 2 // with gaps
	m := &tg.Message{ID: c.server.lastID, PeerID: c.peer(), Date: int(time.Now().Add(-post.Age).Unix()), Message: post.Text}
	if post.Topic != 0 {
		m.ReplyTo = &tg.MessageReplyHeader{ForumTopic: true, ReplyToMsgID: post.Topic}
	}
	if post.From != nil {
		m.FromID = post.From.peer()
	}
	if post.ForwardedFrom != nil {
		m.FwdFrom = tg.MessageFwdHeader{FromID: post.ForwardedFrom.peer(), Date: m.Date}
	}
	if post.Unsupported {
		m.Media = &tg.MessageMediaUnsupported{}
	}
	if post.Rich {
		start, _, _ := strings.Cut(post.Text, "\n")
		m.Message, m.RichMessage, c.whole[m.ID] = "", richMessage(start), post.Text
		m.RichMessage.Part = true
	}
	c.messages, c.log = append(c.messages, m), append(c.log, &tg.UpdateNewChannelMessage{Message: m})
	return m.ID
}

// Edit gives a message a new text. With the same text it is what a reaction makes.
func (c *Chat) Edit(id int, text string) {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	m := c.messages[slices.IndexFunc(c.messages, func(m *tg.Message) bool { return m.ID == id })]
	m.Message, m.EditDate = text, int(time.Now().Unix())
	c.log = append(c.log, &tg.UpdateEditChannelMessage{Message: m})
}

// Delete deletes a message.
func (c *Chat) Delete(id int) {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.messages = slices.DeleteFunc(c.messages, func(m *tg.Message) bool { return m.ID == id })
	c.log = append(c.log, &tg.UpdateDeleteChannelMessages{ChannelID: c.ID, Messages: []int{id}})
}

// ForgetLog drops the changes so far, as Telegram does with old ones.
func (c *Chat) ForgetLog() {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.logStart = len(c.log)
}

// Upgrade ends a small group, as its becoming a supergroup does.
func (c *Chat) Upgrade() {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.upgrade = &tg.MessageService{ID: c.server.lastID + 1, PeerID: c.peer(), Action: &tg.MessageActionChatMigrateTo{ChannelID: 1}}
}

// Expel takes the user's access away.
func (c *Chat) Expel() {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.isPrivate = true
}

// Reads counts the calls that asked for the chat's messages. One for a single topic does not count.
func (c *Chat) Reads() int {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	return c.reads
}

func (c *Chat) peer() tg.PeerClass {
	switch c.Kind {
	case Person:
		return &tg.PeerUser{UserID: c.ID}
	case SmallGroup:
		return &tg.PeerChat{ChatID: c.ID}
	}
	return &tg.PeerChannel{ChannelID: c.ID}
}

func (c *Chat) input() tg.InputPeerClass {
	switch c.Kind {
	case Person:
		return &tg.InputPeerUser{UserID: c.ID, AccessHash: accessHash(c.ID)}
	case SmallGroup:
		return &tg.InputPeerChat{ChatID: c.ID}
	}
	return &tg.InputPeerChannel{ChannelID: c.ID, AccessHash: accessHash(c.ID)}
}

func (s *Server) find(peer tg.InputPeerClass) (*Chat, error) {
	i := slices.IndexFunc(s.chats, func(c *Chat) bool { return c.input().String() == peer.String() })
	switch {
	case i < 0:
		return nil, tgerr.New(400, "PEER_ID_INVALID")
	case s.chats[i].isPrivate:
		return nil, tgerr.New(400, "CHANNEL_PRIVATE")
	}
	return s.chats[i], nil
}

// entities describes every chat.
func (s *Server) entities() (chats []tg.ChatClass, users []tg.UserClass) {
	for _, c := range s.chats {
		switch c.Kind {
		case Person:
			users = append(users, &tg.User{ID: c.ID, AccessHash: accessHash(c.ID), FirstName: c.Title, Username: c.Handle})
		case SmallGroup:
			chats = append(chats, &tg.Chat{ID: c.ID, Title: c.Title, Photo: &tg.ChatPhotoEmpty{}})
		default:
			chats = append(chats, &tg.Channel{
				ID: c.ID, AccessHash: accessHash(c.ID), Title: c.Title, Username: c.Handle, Photo: &tg.ChatPhotoEmpty{},
				Broadcast: c.Kind == Channel, Megagroup: c.Kind == Supergroup, Forum: len(c.Topics) > 0,
			})
		}
	}
	return chats, users
}

func (s *Server) addLists() {
	s.methods.OnMessagesGetDialogs(func(_ context.Context, r *tg.MessagesGetDialogsRequest) (tg.MessagesDialogsClass, error) {
		page := &tg.MessagesDialogsSlice{Count: len(s.chats)}
		page.Chats, page.Users = s.entities()
		rest := s.chats[slices.IndexFunc(s.chats, func(c *Chat) bool { return c.input().String() == r.OffsetPeer.String() })+1:]
		for _, c := range rest[:min(len(rest), shortPage)] {
			dialog := &tg.Dialog{Peer: c.peer(), TopMessage: 1}
			if c.Archived {
				dialog.FolderID = 1
			}
			page.Dialogs = append(page.Dialogs, dialog)
			page.Messages = append(page.Messages, &tg.Message{ID: 1, PeerID: c.peer(), Date: 1, Message: "The last message, which nobody asked for"})
		}
		return page, nil
	})
	s.methods.OnMessagesGetDialogFilters(func(context.Context) (*tg.MessagesDialogFilters, error) {
		return &tg.MessagesDialogFilters{Filters: append([]tg.DialogFilterClass{&tg.DialogFilterDefault{}}, s.folders...)}, nil
	})
	s.methods.OnMessagesGetForumTopics(func(_ context.Context, r *tg.MessagesGetForumTopicsRequest) (*tg.MessagesForumTopics, error) {
		c, err := s.find(r.Peer)
		if err != nil {
			return nil, err
		}
		page := &tg.MessagesForumTopics{Count: len(c.Topics)}
		for i := r.OffsetTopic; i < min(len(c.Topics), r.OffsetTopic+shortPage); i++ {
			page.Topics = append(page.Topics, &tg.ForumTopic{ID: i + 1, Title: c.Topics[i], Peer: c.peer(), FromID: c.peer()})
		}
		return page, nil
	})
}
