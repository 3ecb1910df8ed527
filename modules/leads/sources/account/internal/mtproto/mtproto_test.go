package mtproto

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/gotd/td/bin"
	"github.com/gotd/td/tg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheListedCallsPassTheGuard(t *testing.T) {
	var passing []string
	for id, construct := range tg.TypesConstructorMap() {
		if new(Client).allows(construct()) {
			name, _, _ := strings.Cut(tg.TypesMap()[id], "#")
			passing = append(passing, name)
		}
	}
	slices.Sort(passing)
	assert.Equal(t, []string{
		"account.getPassword", "auth.checkPassword", "auth.exportLoginToken", "auth.importLoginToken", "auth.logOut", "auth.sendCode", "auth.signIn",
		"messages.getDialogFilters", "messages.getDialogs", "messages.getForumTopics", "users.getUsers",
	}, passing, "of every call in the protocol, with nothing ticked")

	err := new(Client).guard(nil)(t.Context(), &tg.MessagesSendMessageRequest{}, nil)
	assert.ErrorIs(t, err, errNotAllowed)
}

func TestOnlyATickedDialogIsRead(t *testing.T) {
	channel, forum := Peer{Kind: peerChannel, ID: 1, AccessHash: 11}, Peer{Kind: peerChannel, ID: 2, AccessHash: 22}
	topic := forum
	topic.Topic = 7
	c := &Client{ticked: []Peer{channel, topic}}
	log := func(p Peer) bin.Encoder {
		return &tg.UpdatesGetChannelDifferenceRequest{Channel: &tg.InputChannel{ChannelID: p.ID, AccessHash: p.AccessHash}}
	}
	for request, allowed := range map[bin.Encoder]bool{
		&tg.MessagesGetHistoryRequest{Peer: channel.input()}:              true,
		&tg.MessagesGetHistoryRequest{Peer: forum.input()}:                false,
		&tg.MessagesGetHistoryRequest{Peer: &tg.InputPeerChat{ChatID: 1}}: false,
		&tg.MessagesGetRepliesRequest{Peer: forum.input(), MsgID: 7}:      true,
		&tg.MessagesGetRepliesRequest{Peer: forum.input(), MsgID: 8}:      false,
		&tg.MessagesReadHistoryRequest{Peer: channel.input()}:             false,
		log(channel): true,
		log(forum):   false,
	} {
		assert.Equal(t, allowed, c.allows(request), "%v", request)
	}
}

func TestAMessageBecomesAPostAsFromTheOtherReaders(t *testing.T) {
	known := directoryOf(
		[]tg.UserClass{&tg.User{ID: 9, FirstName: "Анна", Usernames: []tg.Username{{Username: "old"}, {Username: "anna_hr", Active: true}}}},
		[]tg.ChatClass{&tg.Channel{ID: 1, Title: "Jobs", Username: "Go_Jobs"}, &tg.Channel{ID: 2, Title: "Club"}, &tg.Chat{ID: 3, Title: "Team"}},
	)
	anna, jobs, club := &tg.PeerUser{UserID: 9}, &tg.PeerChannel{ChannelID: 1}, &tg.PeerChannel{ChannelID: 2}
	plain := func(text string) tg.RichTextClass { return &tg.TextPlain{Text: text} }
	for name, c := range map[string]struct {
		message tg.Message
		// The text, the dialog, the link, the author and the origin.
		want [5]string
	}{
		"a caption with hidden links after an emoji, and buttons": {
			tg.Message{
				PeerID: jobs, PostAuthor: "Editor", Media: &tg.MessageMediaPhoto{}, Message: "🔥 Анкета тут, пишите Анне",
				Entities: []tg.MessageEntityClass{
					&tg.MessageEntityBold{Length: 13}, &tg.MessageEntityTextURL{Offset: 10, Length: 3, URL: "https://jobs.example/1"},
					&tg.MessageEntityMentionName{Offset: 22, Length: 4, UserID: 9}, &tg.MessageEntityTextURL{Offset: 26, Length: 9, URL: "https://past.example"},
				},
				ReplyMarkup: &tg.ReplyInlineMarkup{Rows: []tg.KeyboardInlineButtonRow{{Buttons: []tg.KeyboardInlineButton{
					{Text: "Apply", Type: &tg.InlineButtonTypeURL{URL: "https://jobs.example/apply"}}, {Text: "Like", Type: &tg.InlineButtonTypeCallback{}},
				}}}},
			},
			[5]string{"🔥 Анкета [тут](https://jobs.example/1), пишите [Анне](https://t.me/anna_hr)\n[Apply](https://jobs.example/apply)", "tg_go_jobs", "https://t.me/Go_Jobs/5", "Editor"},
		},
		"a member of a private group": {tg.Message{PeerID: club, FromID: anna, Message: "a"}, [5]string{"a", "tg_2", "https://t.me/c/2/5", "Анна @anna_hr"}},
		"a private chat":              {tg.Message{PeerID: anna, Message: "a"}, [5]string{"a", "tg_user9_77", "", "Анна @anna_hr"}},
		"the user's own reply":        {tg.Message{PeerID: anna, Out: true, Message: "a"}, [5]string{"a", "tg_user9_77"}},
		"forwarded from a channel": {
			tg.Message{PeerID: &tg.PeerChat{ChatID: 3}, FromID: anna, FwdFrom: tg.MessageFwdHeader{FromID: jobs}, Message: "a"},
			[5]string{"a", "tg_chat3_77", "", "Jobs @Go_Jobs", "@Go_Jobs"},
		},
		"forwarded from a private channel": {
			tg.Message{PeerID: jobs, FwdFrom: tg.MessageFwdHeader{FromID: club}, Message: "a"}, [5]string{"a", "tg_go_jobs", "https://t.me/Go_Jobs/5", "Club", "Club"},
		},
		"forwarded from a person": {
			tg.Message{PeerID: jobs, FwdFrom: tg.MessageFwdHeader{FromID: anna}, Message: "a"}, [5]string{"a", "tg_go_jobs", "https://t.me/Go_Jobs/5", "Анна @anna_hr"},
		},
		"a rich message": {
			tg.Message{PeerID: club, RichMessage: tg.RichMessage{Blocks: []tg.PageBlockClass{
				&tg.PageBlockHeading1{Text: &tg.TextBold{Text: plain("Go developer")}},
				&tg.PageBlockList{Items: []tg.PageListItemClass{
					&tg.PageListItemText{Text: plain("Kafka")}, &tg.PageListItemBlocks{Blocks: []tg.PageBlockClass{&tg.PageBlockParagraph{Text: plain("gRPC")}}},
				}},
				&tg.PageBlockDivider{},
				&tg.PageBlockTable{Rows: []tg.PageTableRow{{Cells: []tg.PageTableCell{{Text: plain("Pay")}, {Text: plain("$5000")}}}}},
				&tg.PageBlockPhoto{Caption: tg.PageCaption{Text: &tg.TextConcat{Texts: []tg.RichTextClass{plain("See "), &tg.TextURL{Text: plain("more"), URL: "https://a.example"}}}}},
			}}},
			[5]string{"Go developer\n• Kafka\n• gRPC\nPay: $5000\nSee [more](https://a.example)", "tg_2", "https://t.me/c/2/5"},
		},
	} {
		c.message.ID = 5
		c.message.SetFlags()
		cursor := NewCursor(77, known.find(c.message.PeerID))
		post := cursor.post(&c.message, known)
		assert.Equal(t, c.want, [5]string{post.Text, post.DialogID, post.Link, post.Author, post.ForwardedFrom}, name)
	}
}

func TestAFolderHoldsWhatItsRulesSay(t *testing.T) {
	group := Dialog{Kind: KindForum, Peer: Peer{Kind: peerChannel, ID: 1}, Archived: true}
	named := []tg.InputPeerClass{group.Peer.input()}
	assert.True(t, holds(&tg.DialogFilter{Groups: true}, group))
	assert.True(t, holds(&tg.DialogFilter{PinnedPeers: named, ExcludeArchived: true}, group))
	assert.False(t, holds(&tg.DialogFilter{Broadcasts: true, NonContacts: true}, group))
	assert.False(t, holds(&tg.DialogFilter{Groups: true, ExcludeArchived: true}, group))
	assert.False(t, holds(&tg.DialogFilter{Groups: true, ExcludePeers: named}, group))
}

// The proxies below connect to nothing: they note where they were asked to go, and refuse.
func TestTheProxyCarriesEveryConnection(t *testing.T) {
	asked := make(chan string, 100)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host + " " + r.Header.Get("Proxy-Authorization")
		w.WriteHeader(http.StatusProxyAuthRequired)
	}))
	defer web.Close()
	socks, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer socks.Close()
	go func() {
		for conn, err := socks.Accept(); err == nil; conn, err = socks.Accept() {
			request := make([]byte, 10)
			_, _ = io.ReadFull(conn, request[:3])
			_, _ = conn.Write([]byte{5, 0})
			_, _ = io.ReadFull(conn, request)
			asked <- "SOCKS " + netip.AddrPortFrom(netip.AddrFrom4([4]byte(request[4:8])), binary.BigEndian.Uint16(request[8:])).String()
			conn.Close()
		}
	}()

	dc := netip.MustParseAddrPort(web.Listener.Addr().String())
	for proxy, want := range map[*url.URL]string{
		{Scheme: "http", Host: dc.String(), User: url.UserPassword("u", "secret")}: "CONNECT " + dc.String() + " Basic dTpzZWNyZXQ=",
		{Scheme: "socks5", Host: socks.Addr().String()}:                            "SOCKS " + dc.String(),
	} {
		err := Network{DCs: map[int]netip.AddrPort{2: dc}, Proxy: proxy}.Connect(t.Context(), &Login{}, nil, func(context.Context, *Client) error { return nil })
		require.ErrorContains(t, err, "Cannot reach Telegram")
		assert.NotContains(t, err.Error(), "secret")
		require.NotEmpty(t, asked)
		for len(asked) > 0 {
			assert.Equal(t, want, <-asked)
		}
	}
}
