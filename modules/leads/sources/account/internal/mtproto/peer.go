package mtproto

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gotd/td/tg"
)

const (
	peerUser    = "user"
	peerChat    = "chat"    // a small group
	peerChannel = "channel" // a supergroup too
)

// Peer is what Telegram's calls name a chat by, or one topic of a forum.
type Peer struct {
	Kind       string `json:"kind"`
	ID         int64  `json:"id"`
	AccessHash int64  `json:"accessHash,omitempty"`
	Topic      int    `json:"topic,omitempty"`
}

// Key is the same for all who see the chat, as an access hash is not.
func (p Peer) Key() string {
	if p.Topic != 0 {
		return fmt.Sprintf("%s%d/%d", p.Kind, p.ID, p.Topic)
	}
	return fmt.Sprint(p.Kind, p.ID)
}

func (p Peer) chat() Peer {
	p.Topic = 0
	return p
}

func (p Peer) input() tg.InputPeerClass {
	switch p.Kind {
	case peerUser:
		return &tg.InputPeerUser{UserID: p.ID, AccessHash: p.AccessHash}
	case peerChat:
		return &tg.InputPeerChat{ChatID: p.ID}
	}
	return &tg.InputPeerChannel{ChannelID: p.ID, AccessHash: p.AccessHash}
}

// peerOf takes either kind of Telegram's peers.
func peerOf(peer any) Peer {
	switch p := peer.(type) {
	case *tg.InputPeerUser:
		return Peer{Kind: peerUser, ID: p.UserID, AccessHash: p.AccessHash}
	case *tg.InputPeerChat:
		return Peer{Kind: peerChat, ID: p.ChatID}
	case *tg.InputPeerChannel:
		return Peer{Kind: peerChannel, ID: p.ChannelID, AccessHash: p.AccessHash}
	case *tg.PeerUser:
		return Peer{Kind: peerUser, ID: p.UserID}
	case *tg.PeerChat:
		return Peer{Kind: peerChat, ID: p.ChatID}
	case *tg.PeerChannel:
		return Peer{Kind: peerChannel, ID: p.ChannelID}
	}
	return Peer{}
}

// directory holds, by key, the users and chats that came with an answer.
type directory map[string]Dialog

func directoryOf(users []tg.UserClass, chats []tg.ChatClass) directory {
	known := directory{}
	add := func(d Dialog) { known[d.Peer.Key()] = d }
	for _, user := range users {
		if u, ok := user.(*tg.User); ok {
			d := Dialog{
				Peer: Peer{Kind: peerUser, ID: u.ID, AccessHash: u.AccessHash}, Kind: KindPerson, Title: userName(u), Handle: handleOf(u.Username, u.Usernames),
				isContact: u.Contact, isGone: u.Deleted,
			}
			if u.Bot {
				d.Kind = KindBot
			} else if u.Self {
				d.Kind = KindSaved
			}
			add(d)
		}
	}
	for _, chat := range chats {
		switch c := chat.(type) {
		case *tg.Chat:
			add(Dialog{Peer: Peer{Kind: peerChat, ID: c.ID}, Kind: KindGroup, Title: c.Title, isGone: c.Left || c.Deactivated})
		case *tg.ChatForbidden:
			add(Dialog{Peer: Peer{Kind: peerChat, ID: c.ID}, Kind: KindGroup, Title: c.Title, isGone: true})
		case *tg.ChannelForbidden:
			add(Dialog{Peer: Peer{Kind: peerChannel, ID: c.ID, AccessHash: c.AccessHash}, Kind: KindChannel, Title: c.Title, isGone: true})
		case *tg.Channel:
			d := Dialog{Peer: Peer{Kind: peerChannel, ID: c.ID, AccessHash: c.AccessHash}, Kind: KindGroup, Title: c.Title, Handle: handleOf(c.Username, c.Usernames)}
			if c.Broadcast {
				d.Kind = KindChannel
			} else if c.Forum {
				d.Kind = KindForum
			}
			add(d)
		}
	}
	return known
}

func (d directory) find(peer tg.PeerClass) Dialog { return d[peerOf(peer).Key()] }

// signature names a sender so that they can be found.
func (d Dialog) signature() string {
	if d.Handle == "" {
		return d.Title
	}
	return strings.TrimSpace(d.Title + " @" + d.Handle)
}

func userName(u *tg.User) string { return strings.TrimSpace(u.FirstName + " " + u.LastName) }

// handleOf covers those with several handles, whose own field Telegram leaves empty.
func handleOf(handle string, others []tg.Username) string {
	for _, other := range others {
		if other.Active {
			handle = cmp.Or(handle, other.Username)
		}
	}
	return handle
}
