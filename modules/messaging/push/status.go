package push

import (
	"cmp"
	"context"
	"fmt"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/transfer"
	"sluice/modules/messaging/push/internal/db"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
)

// PushStatus says how a queue's pushes go. Its times are epoch milliseconds.
type PushStatus struct { //nolint:revive // it names a schema in the OpenAPI document
	Secret      string `json:"secret" doc:"Signs the pushes. Empty unless the caller is an admin who can make changes."`
	SucceededAt *int64 `json:"succeededAt"`
	FailedAt    *int64 `json:"failedAt"`
	LastError   string `json:"lastError"`
}

// Status works before the queue is tagged too, so that its endpoint can be given the secret first.
func (s *Service) Status(ctx context.Context, c *identity.Caller, ref queue.Ref) (PushStatus, error) {
	id, err := s.config.Queues.Resolve(ctx, c, queue.ActionDescribe, ref)
	if err != nil {
		return PushStatus{}, err
	}
	row, err := dbutil.Value(ctx, c.Tenant.Scope.Read, func(ctx context.Context, conn postgres.Conn) (db.TenantPush, error) {
		return db.New(conn).PushGet(ctx, id.ID)
	})
	row.QueueId = id.ID
	status := PushStatus{
		SucceededAt: dbutil.UnixMilli(row.SucceededAt), FailedAt: dbutil.UnixMilli(row.FailedAt), LastError: i18n.Text{RU: row.LastError, EN: row.LastErrorEn}.In(ctx),
	}
	if c.Roles.Manages() {
		status.Secret = s.secret(c.Tenant.Scope, row)
	}
	return status, dbutil.OrAbsent(err, nil)
}

// NewSecret replaces a queue's signing secret. Its pushes use the new one within two seconds.
func (s *Service) NewSecret(ctx context.Context, c *identity.Caller, ref queue.Ref) (PushStatus, error) {
	id, err := s.config.Queues.Resolve(ctx, c, queue.ActionConfigure, ref)
	if err := cmp.Or(c.NeedAdmin(), err); err != nil {
		return PushStatus{}, err
	}
	err = c.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		audit.Record(tx, c.Actor(), audit.Act{Tenant: c.Tenant.ID, Action: "queue.new_push_secret", Target: id.Name, Details: map[string]any{"region": id.Region}})
		return db.New(tx).PushNewSecret(ctx, id.ID)
	})
	if err != nil {
		return PushStatus{}, err
	}
	return s.Status(ctx, c, ref)
}

func (s *Service) secret(scope *postgres.Scope, row db.TenantPush) string {
	return notify.SecretOf(s.config.Keyring.Derive(fmt.Sprintf("push %s %d %d", scope.ID(), row.QueueId, row.SecretVersion)))
}

// Transfer says that the signing secrets, which are derived from the tenant's id, do not travel.
func Transfer() transfer.Part {
	return transfer.Part{Rules: []transfer.Rule{{Table: "Pushes", Import: func(im *transfer.Import, _ transfer.Row) error {
		im.Note("Pushed queues sign with new secrets, which their pages show.")
		return nil
	}}}}
}
