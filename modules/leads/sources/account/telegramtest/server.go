// Package telegramtest is Telegram as a user's client sees it, on loopback, over gotd's own test server.
//
// It has one user, and is strict where Telegram is: the user lives in another data centre than the first,
// access hashes and the password's proof are checked, pages come short, and a login that is
// used on two connections at once is revoked.
package telegramtest

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gotd/td/bin"
	"github.com/gotd/td/mt"
	"github.com/gotd/td/tg"
	"github.com/gotd/td/tgerr"
	"github.com/gotd/td/tgtest"
	"github.com/gotd/td/transport"
)

// What signs in.
const (
	APIID   = 12345
	APIHash = "0123456789abcdef0123456789abcdef"
	Phone   = "79001234567"
	Code    = "24680"
	UserID  = 5001

	firstDC, homeDC = 2, 4
)

var (
	rsaKey      = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })
	methodNames = sync.OnceValue(tg.TypesMap)
)

// Server is two data centres.
type Server struct {
	// Settings are the environment variables that lead Sluice here.
	Settings map[string]string

	mu       sync.Mutex
	options  []tg.DCOption
	methods  *tg.ServerDispatcher
	keys     map[[8]byte]*authKey
	calls    []string
	failures map[string][]*tgerr.Error
	// caller is whose call is being answered, under mu.
	caller *authKey

	password *password
	autoScan bool
	chats    []*Chat
	folders  []tg.DialogFilterClass
	lastID   int
}

// authKey is what Telegram knows of a client.
type authKey struct {
	dc                               int
	sessions                         []int64
	signedIn, needsPassword, hasCode bool
	shownQR, scanned                 bool
}

// Start serves until ctx ends. It writes its public key into folder.
func Start(ctx context.Context, folder string) (*Server, error) {
	key, err := rsaKey()
	if err != nil {
		return nil, err
	}
	s := &Server{keys: map[[8]byte]*authKey{}, failures: map[string][]*tgerr.Error{}}
	s.methods = tg.NewServerDispatcher(func(context.Context, *bin.Buffer) (bin.Encoder, error) {
		return nil, tgerr.New(400, "INPUT_METHOD_INVALID")
	})
	s.methods.OnHelpGetConfig(func(context.Context) (*tg.Config, error) {
		return &tg.Config{ThisDC: s.caller.dc, DCOptions: s.options}, nil
	})
	s.addSignIn()
	s.addLists()
	s.addHistory()

	s.mu.Lock()
	defer s.mu.Unlock()
	var addresses []string
	for _, dc := range []int{firstDC, homeDC} {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		s.options = append(s.options, tg.DCOption{ID: dc, IPAddress: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port})
		addresses = append(addresses, fmt.Sprint(dc, "=", listener.Addr()))
		server := tgtest.NewServer(tgtest.NewPrivateKey(key), tgtest.HandlerFunc(s.unwrap), tgtest.ServerOptions{DC: dc})
		go func() {
			_ = server.Serve(ctx, transport.Listen(patientListener{listener}))
		}()
	}
	keyFile := filepath.Join(folder, "telegram.pem")
	s.Settings = map[string]string{"SLUICE_TELEGRAM_DCS": strings.Join(addresses, ","), "SLUICE_TELEGRAM_DC_KEY": keyFile}
	return s, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "RSA PUBLIC KEY", Bytes: x509.MarshalPKCS1PublicKey(&key.PublicKey)}), 0o600)
}

// patientListener outlives a connection that closes before its first byte, which would end tgtest's server.
type patientListener struct{ net.Listener }

func (l patientListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		buffered := bufio.NewReader(conn)
		if _, err := buffered.Peek(4); err == nil {
			return peekedConn{conn, buffered}, nil
		}
		conn.Close()
	}
}

type peekedConn struct {
	net.Conn

	buffered *bufio.Reader
}

func (c peekedConn) Read(into []byte) (int, error) { return c.buffered.Read(into) }

func (s *Server) unwrap(server *tgtest.Server, request *tgtest.Request) error {
	switch id, err := request.Buf.PeekID(); {
	case err != nil, id == mt.MsgsAckTypeID:
		return err
	case id != tg.InvokeWithoutUpdatesRequestTypeID:
		s.mu.Lock()
		s.calls = append(s.calls, "subscribe")
		s.mu.Unlock()
	}
	return tgtest.UnpackInvoke(tgtest.HandlerFunc(s.answer)).OnMessage(server, request)
}

func (s *Server) answer(server *tgtest.Server, request *tgtest.Request) error {
	id, err := request.Buf.PeekID()
	if err != nil {
		return err
	}
	method, _, _ := strings.Cut(methodNames()[id], "#")

	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, method)
	if s.caller = s.keys[request.Session.AuthKey.ID]; s.caller == nil {
		s.caller = &authKey{dc: request.DC}
		s.keys[request.Session.AuthKey.ID] = s.caller
	}
	switch i := slices.Index(s.caller.sessions, request.Session.ID); {
	case i < 0:
		s.caller.sessions = append(s.caller.sessions, request.Session.ID)
	case i < len(s.caller.sessions)-1:
		s.caller.signedIn = false
		return tgerr.New(406, "AUTH_KEY_DUPLICATED")
	}
	if planned := s.failures[method]; len(planned) > 0 {
		if s.failures[method] = planned[1:]; planned[0].Code != 0 {
			return planned[0]
		}
	}
	isOpen := method != "auth.logOut" && (strings.HasPrefix(method, "auth.") || method == "help.getConfig" || method == "account.getPassword")
	if !isOpen && !s.caller.signedIn {
		return tgerr.New(401, "AUTH_KEY_UNREGISTERED")
	}
	result, err := s.methods.Handle(request.RequestCtx, request.Buf)
	if err != nil {
		return err
	}
	return server.SendResult(request, result)
}

// Fail has the next call of a method, such as "messages.getHistory", answered with an error. The code 0 lets it pass.
func (s *Server) Fail(method string, code int, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[method] = append(s.failures[method], tgerr.New(code, message))
}

// Calls returns the methods called so far, and "subscribe" for each call that asked for updates.
func (s *Server) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}
