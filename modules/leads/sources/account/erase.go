package account

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// An erasure gives so long to reading a tenant's logins, and then so long to Telegram.
const (
	eraseReadTime = 2 * time.Second
	eraseTime     = 10 * time.Second
)

// Eraser ends the logins of erased tenants at Telegram. It needs no running server.
type Eraser struct {
	Network Network
	// Keyring is called only for a tenant that has logins.
	Keyring func(context.Context) (*secrets.Keyring, error)
	Logger  *slog.Logger
}

// Prepare reads a tenant's logins while its schema is still there, and returns the call that ends them.
// That takes no lease, as there is no row left: a round of reading that is under way finds its login revoked.
func (e Eraser) Prepare(ctx context.Context, scope *postgres.Scope) (signOut func()) {
	reading, cancel := context.WithTimeout(ctx, eraseReadTime)
	defer cancel()
	rows, err := dbutil.Value(reading, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.AccountListLoginsRow, error) {
		return db.New(conn).AccountListLogins(ctx)
	})
	return func() {
		if err == nil && len(rows) > 0 {
			err = e.signOut(ctx, scope, rows)
		}
		if err != nil && !postgres.IsSchemaGone(err) {
			e.Logger.WarnContext(ctx, "an erased tenant may still be signed in at Telegram: end the login under Settings, Devices", "tenant", scope.ID(), "error", err)
		}
	}
}

func (e Eraser) signOut(ctx context.Context, scope *postgres.Scope, rows []db.AccountListLoginsRow) error {
	ctx, cancel := context.WithTimeout(ctx, eraseTime)
	defer cancel()
	keyring, err := e.Keyring(ctx)
	if err != nil {
		return err
	}
	var all errgroup.Group
	for _, row := range rows {
		all.Go(func() error {
			h := &holder{Service: &Service{Config{Keyring: keyring, Network: e.Network}}}
			if err := h.open(row.Secret, binding("login", scope, row.Id), &h.login); err != nil {
				return err
			}
			return h.endLogin(ctx)
		})
	}
	return all.Wait()
}
