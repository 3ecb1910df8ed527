package account

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account/internal/mtproto"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	// leaseTime is how soon another node takes over the account of a killed one.
	leaseTime = 15 * time.Second
	// A request waits up to leaseWait for the job to end its round, and then has requestTime for Telegram.
	leaseWait   = 20 * time.Second
	leaseRetry  = 100 * time.Millisecond
	requestTime = 40 * time.Second
)

var errBusy = fault.Translated(fault.Conflict, "account_busy", i18n.T("Аккаунт сейчас занят: повторите попытку", "The account is busy: try again"))

// holder is a hold on an account. Only a holder connects to Telegram.
type holder struct {
	*Service

	scope *postgres.Scope
	id    string
	lease jobs.Lease

	// status and login are stored when the hold ends.
	status     string
	login      mtproto.Login
	telegramID *int64
	// wait is what is left of a FLOOD_WAIT, and now the database's time, both when the hold began.
	wait  time.Duration
	now   time.Time
	isDue bool

	// What Telegram has said of the whole account during the hold.
	newWait time.Duration
	revoked bool
}

// holdFunc works under a hold. What it returns, if anything, commits with the end of the hold, even after an error.
type holdFunc func(context.Context, *holder) (jobs.TxFunc, error)

// hold fails with [jobs.ErrLeaseNotHeld] if the account is another's, or gone.
func (s *Service) hold(ctx context.Context, scope *postgres.Scope, id string, work holdFunc) error {
	h := &holder{Service: s, scope: scope, id: id}
	var sealed []byte
	h.lease = jobs.Lease{
		Holder: uuid.New(), Duration: leaseTime, Write: scope.Write,
		Acquire: func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (int64, error) {
			row, err := db.New(tx).AccountAcquire(ctx, db.AccountAcquireParams{ID: id, Lease: holder, LeaseSeconds: seconds})
			h.status, h.telegramID, h.wait, h.now, h.isDue, sealed = row.Status, row.TelegramId, dbutil.Duration(row.WaitSeconds), row.Now, row.IsDue, row.Secret
			return 1, err
		},
		Renew: func(ctx context.Context, tx *postgres.Tx, holder uuid.UUID, seconds float64) (int64, error) {
			return db.New(tx).AccountRenew(ctx, db.AccountRenewParams{ID: id, Lease: holder, LeaseSeconds: seconds})
		},
	}
	return h.lease.Hold(ctx, func() (jobs.TxFunc, error) {
		// A login that does not open, as after a move to another server, is as good as revoked.
		h.revoked = sealed != nil && s.open(sealed, binding("login", scope, id), &h.login) != nil
		then, err := work(ctx, h)
		return func(ctx context.Context, tx *postgres.Tx) error {
			if err := h.release(ctx, tx); err != nil || then == nil {
				return err
			}
			return then(ctx, tx)
		}, err
	})
}

// holdForCaller waits for its turn. The work goes on if the caller hangs up, since Telegram may have acted on it.
func (s *Service) holdForCaller(ctx context.Context, caller *identity.Caller, id string, work holdFunc) error {
	for until := time.Now().Add(leaseWait); time.Now().Before(until); time.Sleep(leaseRetry) {
		if _, err := getRow(ctx, caller.TenantScope(), id); err != nil {
			return err
		}
		err := s.hold(context.WithoutCancel(ctx), caller.TenantScope(), id, func(ctx context.Context, h *holder) (jobs.TxFunc, error) {
			ctx, cancel := context.WithTimeout(ctx, requestTime)
			defer cancel()
			return work(ctx, h)
		})
		if !errors.Is(err, jobs.ErrLeaseNotHeld) {
			return asFault(err)
		}
	}
	return errBusy
}

// connect runs work on a connection that may read the ticked dialogs, unless Telegram has asked for a wait.
func (h *holder) connect(ctx context.Context, ticked []mtproto.Peer, work func(context.Context, *mtproto.Client) error) error {
	switch {
	case h.status == statusRevoked, h.revoked:
		return mtproto.ErrRevoked
	case h.wait > 0:
		return mtproto.FloodWait(h.wait)
	}
	err := h.config.Network.Connect(ctx, &h.login, ticked, work)
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		h.newWait, h.revoked = failure.RetryAfter, failure.Code == mtproto.CodeRevoked
	}
	return err
}

// endLogin signs out at Telegram. A FLOOD_WAIT is for the calls that earned it, so this one does not wait.
func (h *holder) endLogin(ctx context.Context) error {
	if h.wait = 0; h.status == statusRevoked || h.revoked || len(h.login.Session) == 0 {
		return nil
	}
	if err := h.connect(ctx, nil, func(ctx context.Context, c *mtproto.Client) error { return c.SignOut(ctx) }); !h.revoked {
		return err
	}
	return nil
}

func (h *holder) release(ctx context.Context, tx *postgres.Tx) error {
	params := db.AccountReleaseParams{ID: h.id, Status: h.status, WaitSeconds: h.newWait.Seconds()}
	if h.revoked && h.status == statusActive {
		params.Status = statusRevoked
		h.record(tx, audit.Actor{}, "telegram.revoked", nil)
		if err := db.New(tx).DialogPollAll(ctx, h.keyPrefix()); err != nil { // so that each soon says why it is not read
			return err
		}
		h.config.Jobs.ScheduleTx(ctx, tx, h.scope.ID(), sources.JobDialogs, 0)
	}
	if params.Status != statusRevoked {
		params.Secret = h.seal(h.login, binding("login", h.scope, h.id))
	}
	return db.New(tx).AccountRelease(ctx, params)
}

// forget deletes the account and its dialogs.
func (h *holder) forget(ctx context.Context, tx *postgres.Tx) error {
	if h.telegramID != nil {
		if _, err := db.New(tx).DialogDelete(ctx, db.DialogDeleteParams{Prefix: h.keyPrefix(), Every: true, Ids: []string{}}); err != nil {
			return err
		}
	}
	return db.New(tx).AccountDelete(ctx, h.id)
}

func (h *holder) keyPrefix() string { return keyPrefix(*h.telegramID) }

// keyPrefix begins the keys of a user's dialogs, which therefore outlive a revoked login and go on under the next.
func keyPrefix(telegramID int64) string { return fmt.Sprint(telegramID, ":") }

func binding(purpose string, scope *postgres.Scope, id string) []byte {
	return []byte("telegram " + purpose + ":" + scope.ID().String() + ":" + id)
}

func (s *Service) seal(value any, binding []byte) []byte {
	plain, _ := json.Marshal(value) // of plain fields
	return s.config.Keyring.Seal(plain, binding)
}

func (s *Service) open(sealed, binding []byte, value any) error {
	plain, err := s.config.Keyring.Open(sealed, binding)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, value)
}
