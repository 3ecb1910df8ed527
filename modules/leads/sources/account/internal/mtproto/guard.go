package mtproto

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gotd/td/bin"
	"github.com/gotd/td/telegram"
	"github.com/gotd/td/tg"
	"github.com/gotd/td/tgerr"
)

const (
	callTimeout = 20 * time.Second
	// A FLOOD_WAIT of up to shortWait is waited out on the connection. A longer one is the caller's to obey.
	shortWait = 3 * time.Second
	attempts  = 3
	// readGap spaces the calls that read messages, so that few of them earn a FLOOD_WAIT.
	readGap = 200 * time.Millisecond
)

var errNotAllowed = errors.New("the call is not on the allow-list")

// allows is the list of all that Sluice may ask of Telegram. Nothing on it sends, joins, or marks as read.
func (c *Client) allows(request bin.Encoder) bool {
	switch r := request.(type) {
	case *tg.AuthExportLoginTokenRequest, *tg.AuthImportLoginTokenRequest, *tg.AuthSendCodeRequest, *tg.AuthSignInRequest,
		*tg.AccountGetPasswordRequest, *tg.AuthCheckPasswordRequest, *tg.AuthLogOutRequest, *tg.UsersGetUsersRequest,
		*tg.MessagesGetDialogsRequest, *tg.MessagesGetDialogFiltersRequest, *tg.MessagesGetForumTopicsRequest:
		return true
	case *tg.MessagesGetHistoryRequest:
		return slices.Contains(c.ticked, peerOf(r.Peer))
	case *tg.MessagesGetRepliesRequest:
		topic := peerOf(r.Peer)
		topic.Topic = r.MsgID
		return slices.Contains(c.ticked, topic)
	case *tg.UpdatesGetChannelDifferenceRequest:
		channel, ok := r.Channel.(*tg.InputChannel)
		return ok && slices.Contains(c.ticked, Peer{Kind: peerChannel, ID: channel.ChannelID, AccessHash: channel.AccessHash})
	case *tg.MessagesGetRichMessageRequest:
		return slices.ContainsFunc(c.ticked, func(p Peer) bool { return p.chat() == peerOf(r.Peer) })
	}
	return false
}

// guard is the middleware that every call passes.
func (c *Client) guard(next tg.Invoker) telegram.InvokeFunc {
	return func(ctx context.Context, input bin.Encoder, output bin.Decoder) error {
		if !c.allows(input) {
			return fmt.Errorf("%w: %T", errNotAllowed, input)
		}
		for attempt := 1; ; attempt++ {
			bounded, cancel := context.WithTimeout(ctx, callTimeout)
			err := next.Invoke(bounded, input, output)
			cancel()
			wait, flooded := tgerr.AsFloodWait(err)
			if !flooded || wait > shortWait || attempt == attempts {
				return err
			}
			if err := sleep(ctx, wait+readGap); err != nil {
				return err
			}
		}
	}
}

// pace waits until the next call may read messages.
func (c *Client) pace(ctx context.Context) error {
	err := sleep(ctx, readGap-time.Since(c.lastRead))
	c.lastRead = time.Now()
	return err
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
