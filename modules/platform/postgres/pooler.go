package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrPooler means that the URL for listeners and migrations leads to a pooler that shares its sessions.
var ErrPooler = errors.New("it leads to a pooler in transaction mode, such as PgBouncer, which carries no notifications and keeps no locks")

const notificationWait = 2 * time.Second

// checkDirect fails with [ErrPooler] unless a session is its client's own. A pooler makes up the process id
// that it greets with. So do proxies that work well, so a notification then has to prove it.
func checkDirect(ctx context.Context, config *pgconn.Config) error {
	config.OnNotification = nil // pgx's own needs a pgx.Conn
	listener, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer listener.Close(ctx)
	results, err := listener.Exec(ctx, `SELECT pg_backend_pid()`).ReadAll()
	if err != nil || string(results[0].Rows[0][0]) == strconv.Itoa(int(listener.PID())) {
		return err
	}

	notifier, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer notifier.Close(ctx)
	probe := "sluice_" + rand.Text()
	if err := errors.Join(listener.Exec(ctx, "LISTEN "+probe).Close(), notifier.Exec(ctx, "NOTIFY "+probe).Close()); err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, notificationWait)
	defer cancel()
	if err = listener.WaitForNotification(waiting); err != nil && ctx.Err() == nil {
		return ErrPooler
	}
	return err
}
