// Package account reads the chats that a user ticks in their own Telegram account.
//
// An account is a row that holds its encrypted login, and each ticked dialog is a source. No
// node keeps anything of either: a step of a sign-in, a listing and a round of reading each take the
// account's lease, connect, and store the login as they leave it. internal/mtproto has the protocol.
package account

import (
	"context"
	"errors"
	"time"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account/internal/mtproto"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// An account's status. The first three say what a sign-in is waiting for.
const (
	statusQR       = "qr"
	statusCode     = "code"
	statusPassword = "password"
	statusActive   = "active"
	statusRevoked  = "revoked"
)

const maxNameLength = 200

var errNotFound = fault.Translated(fault.NotFound, "not_found", i18n.T(
	"Такого аккаунта нет, или время на вход истекло", "There is no such account, or its sign-in has expired"))

// Network says where Telegram is, and through which proxy.
type Network = mtproto.Network

// Config is what the accounts work with.
type Config struct {
	Jobs     *jobs.Runner // not yet started: New registers the accounts' work
	Sources  *sources.Service
	Pipeline *pipeline.Service
	Settings *settings.Service
	Keyring  *secrets.Keyring
	Cleaner  *ingress.Cleaner

	Network Network
	// APIID and APIHash are the operator's, for users who bring none. They may be empty.
	APIID   int
	APIHash string
}

// Service is the Telegram accounts of every tenant.
type Service struct{ config Config }

// New returns the accounts, joined to their neighbours.
func New(config Config) *Service {
	s := &Service{config}
	config.Jobs.RegisterWaiting(sources.JobDialogs, s.work)
	return s
}

// TelegramAccount is a login, without its secrets. Its times are epoch milliseconds.
type TelegramAccount struct {
	ID        string `json:"id"`
	Status    string `json:"status" enum:"qr,code,password,active,revoked" doc:"The first three say what a sign-in is waiting for."`
	Name      string `json:"name"`
	Handle    string `json:"handle"`
	Dialogs   int32  `json:"dialogs" doc:"How many are ticked."`
	WaitUntil *int64 `json:"waitUntil" doc:"Set while Telegram has asked to be left alone."`
	CreatedAt int64  `json:"createdAt"`
}

// Masked returns the account without its user's name and handle.
func (a TelegramAccount) Masked() TelegramAccount {
	if a.Handle = ""; a.Name != "" {
		a.Name = textparse.Masked
	}
	return a
}

// HasAPIID reports whether the operator has given an api_id, so that users need none of their own.
func (s *Service) HasAPIID() bool { return s.config.APIID != 0 }

// List returns the tenant's accounts, oldest first.
func (s *Service) List(ctx context.Context, scope *postgres.Scope) ([]TelegramAccount, error) {
	rows, err := listRows(ctx, scope)
	list := make([]TelegramAccount, len(rows))
	for i, row := range rows {
		list[i] = accountOf(row)
	}
	return list, err
}

func accountOf(row db.AccountListRow) TelegramAccount {
	account := TelegramAccount{ID: row.Id, Status: row.Status, Name: row.Name, Handle: row.Handle, Dialogs: row.Dialogs, CreatedAt: row.CreatedAt.UnixMilli()}
	if row.Waiting {
		account.WaitUntil = new(row.WaitUntil.UnixMilli())
	}
	return account
}

func listRows(ctx context.Context, scope *postgres.Scope) ([]db.AccountListRow, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.AccountListRow, error) {
		return db.New(conn).AccountList(ctx)
	})
}

func getRow(ctx context.Context, scope *postgres.Scope, id string) (db.AccountListRow, error) {
	rows, err := listRows(ctx, scope)
	for _, row := range rows {
		if row.Id == id {
			return row, nil
		}
	}
	if err == nil {
		err = errNotFound
	}
	return db.AccountListRow{}, err
}

// SignOut ends a login at Telegram, and forgets it and its dialogs; their cards stay. If Telegram
// cannot be told, the login stays too, unless force is set. A sign-in that is under way is dropped.
func (s *Service) SignOut(ctx context.Context, caller *identity.Caller, id string, force bool) error {
	return s.holdForCaller(ctx, caller, id, func(ctx context.Context, h *holder) (jobs.TxFunc, error) {
		err := h.endLogin(ctx)
		if err != nil && h.status == statusActive && !force {
			return nil, err
		}
		return func(ctx context.Context, tx *postgres.Tx) error {
			if h.telegramID != nil {
				h.record(tx, caller.Actor(), "telegram.sign_out", map[string]any{"endedAtTelegram": err == nil && !h.revoked})
			}
			return h.forget(ctx, tx)
		}, nil
	})
}

// record names the account by its id alone, since the log holds no personal data.
func (h *holder) record(tx *postgres.Tx, by audit.Actor, action string, details map[string]any) {
	audit.Record(tx, by, audit.Act{Tenant: h.scope.ID(), Action: action, Target: h.id, Details: details})
}

func (s *Service) cleanName(name string) string {
	return s.config.Cleaner.String(ingress.Cut(name, maxNameLength))
}

// asFault gives the caller a failure of Telegram's with a status that fits.
func asFault(err error) error {
	failure, ok := errors.AsType[*fetch.Error](err)
	switch {
	case !ok:
		return err
	case failure.Code == mtproto.CodeFloodWait:
		return throttled{fault.Translated(fault.Throttled, failure.Code, failure.Message), failure.RetryAfter}
	case failure.Code == mtproto.CodeRevoked:
		return fault.Translated(fault.Conflict, failure.Code, failure.Message)
	case failure.Permanent:
		return fault.Translated(fault.Invalid, failure.Code, failure.Message)
	}
	return fault.Translated(fault.Unavailable, failure.Code, failure.Message)
}

// throttled gives its answer a Retry-After.
type throttled struct {
	error
	wait time.Duration
}

func (t throttled) Unwrap() error             { return t.error }
func (t throttled) RetryAfter() time.Duration { return t.wait }
