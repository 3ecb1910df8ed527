// Package mtproto speaks Telegram's own protocol as a user. It is the only package of the
// server that imports gotd/td, and it knows nothing of the database.
//
// A connection lasts for one piece of work, and subscribes to no updates, since those would
// bring the messages of every chat. Each call passes the allow-list in guard.go.
package mtproto

import (
	"cmp"
	"context"
	"crypto/rsa"
	"errors"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/gotd/td/session"
	"github.com/gotd/td/telegram"
	"github.com/gotd/td/telegram/dcs"
	"github.com/gotd/td/tg"

	"sluice/modules/platform/outbound"
)

// Left alone, gotd would dial for ever.
const (
	// connectTimeout covers making a key.
	connectTimeout = 20 * time.Second
	// maxReconnects is how many connections one piece of work may lose.
	maxReconnects = 3
)

// Network says where Telegram is. The zero value is the real one, reached directly.
type Network struct {
	// DCs are the data centres by number, and Key is their public key.
	DCs   map[int]netip.AddrPort
	Key   *rsa.PublicKey
	Proxy *url.URL
}

// Login is all that it takes to act as the user, so all of it is secret.
type Login struct {
	APIID   int    `json:"apiId"`
	APIHash string `json:"apiHash"`
	Session []byte `json:"session"`
	// Phone and CodeHash are set while a code is awaited.
	Phone    string `json:"phone,omitempty"`
	CodeHash string `json:"codeHash,omitempty"`
}

// Client is a connection. Its methods fail with a *fetch.Error, and are for one goroutine.
type Client struct {
	telegram *telegram.Client
	api      *tg.Client
	login    *Login
	ticked   []Peer
	lastRead time.Time
}

// Connect runs work on a connection that may read the ticked dialogs and no others. Store the login
// afterwards, even on an error: a new key or a move to another data centre changes it. Telegram
// revokes a login that two addresses use at once, so the caller must be its only holder.
func (n Network) Connect(ctx context.Context, login *Login, ticked []Peer, work func(context.Context, *Client) error) error {
	var (
		storage  session.StorageMemory
		lastDead error
		deadMu   sync.Mutex
	)
	if err := storage.StoreSession(ctx, login.Session); err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	giveUp := time.AfterFunc(connectTimeout, stop)
	defer giveUp.Stop()

	c := &Client{login: login, ticked: ticked}
	options := n.options()
	options.SessionStorage, options.Middlewares = &storage, []telegram.Middleware{telegram.MiddlewareFunc(c.guard)}
	deaths := 0
	options.OnDead = func(err error) {
		deadMu.Lock()
		defer deadMu.Unlock()
		if errors.Is(err, context.Canceled) {
			return
		}
		if lastDead, deaths = err, deaths+1; deaths > maxReconnects {
			stop()
		}
	}
	c.telegram = telegram.NewClient(login.APIID, login.APIHash, options)
	c.api = c.telegram.API()

	// Run wraps the callback's error, and returns nil for a context that was cancelled.
	var result error
	worked := false
	failure := c.telegram.Run(running, func(ctx context.Context) error {
		giveUp.Stop()
		worked, result = true, work(ctx, c)
		return nil
	})
	if stored, err := storage.Bytes(nil); err == nil {
		login.Session = stored
	}
	if worked && (result == nil || failure == nil) {
		return result
	}
	deadMu.Lock()
	defer deadMu.Unlock()
	return explain(cmp.Or(failure, lastDead, context.DeadlineExceeded))
}

func (n Network) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if n.Proxy != nil {
		return outbound.Tunnel(ctx, n.Proxy, address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func (n Network) options() telegram.Options {
	options := telegram.Options{
		NoUpdates: true,
		Resolver:  dcs.Plain(dcs.PlainOptions{Dial: n.dial}),
		Device:    telegram.DeviceConfig{DeviceModel: "Sluice"}, // as the user's list of devices shows it
	}
	for _, id := range slices.Sorted(maps.Keys(n.DCs)) {
		address := n.DCs[id]
		options.DC = cmp.Or(options.DC, id)
		options.DCList.Options = append(options.DCList.Options, tg.DCOption{
			ID: id, IPAddress: address.Addr().String(), Port: int(address.Port()), Ipv6: address.Addr().Is6(),
		})
	}
	if n.Key != nil {
		options.PublicKeys = []telegram.PublicKey{{RSA: n.Key}}
	}
	return options
}
