package identity

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	highestMaxRate  = 1_000_000
	highestMaxBytes = 1<<53 - 1 // which any reader of JSON keeps

	// resumeTimeout allows for moving every message's expiry.
	resumeTimeout = 30 * time.Minute
	// longestExpiryRest keeps a tenant that was away for a year from having nothing expire for another.
	longestExpiryRest = 30 * 24 * time.Hour
)

// CodeSuspended is the code of [ErrSuspended].
const CodeSuspended = "tenant_suspended"

// ErrSuspended refuses whatever a suspended tenant asks for, and whatever is asked of it.
var ErrSuspended = fault.Translated(fault.Forbidden, CodeSuspended,
	i18n.T("Работа организации приостановлена; обратитесь к оператору сервера.", "This tenant is suspended; ask the server's operator."))

// Limits bound a tenant. 0 is no limit.
type Limits struct {
	MaxQueues int
	// MaxBytes is of stored messages and posts.
	MaxBytes int64
	// MaxRate is in requests a second.
	MaxRate int
}

func (l Limits) check() error {
	within := func(name string, value, highest int64) error {
		if value < 0 || value > highest {
			return invalid("%s must be between 1 and %d, or 0 for no limit.", name, highest)
		}
		return nil
	}
	return cmp.Or(within("max_queues", int64(l.MaxQueues), highestMaxQueues), within("max_bytes", l.MaxBytes, highestMaxBytes),
		within("max_rate", int64(l.MaxRate), highestMaxRate))
}

// Active returns [ErrSuspended] for a tenant that is.
func (t *Tenant) Active() error {
	if t.SuspendedAt != nil {
		return ErrSuspended
	}
	return nil
}

// Now is the time by which the tenant's data expires: PostgreSQL's, which stands still during a suspension.
func (t *Tenant) Now() time.Time {
	if t.SuspendedAt != nil {
		return *t.SuspendedAt
	}
	return t.Scope.Now()
}

// expiryRest returns until when expiry rests, after the tenant has been away so long.
func (t *Tenant) expiryRest(now time.Time, away time.Duration) time.Time {
	owed := max(t.ExpiryRestsUntil.Sub(now.Add(-away)), 0)
	return now.Add(min(owed+away, longestExpiryRest))
}

// TenantChange sets the fields that it gives.
type TenantChange struct {
	MaxQueues *int   `json:"max_queues,omitempty" doc:"0 is no limit."`
	MaxBytes  *int64 `json:"max_bytes,omitempty" doc:"Of stored messages and posts. 0 is no limit."`
	MaxRate   *int   `json:"max_rate,omitempty" doc:"Requests a second, over all nodes. 0 is no limit."`
	Suspended *bool  `json:"suspended,omitempty" doc:"Its requests are refused, its jobs rest, and nothing of it expires."`
}

// ChangeTenant sets a tenant's limits, and suspends or resumes it. Every node follows within seconds.
func (s *Service) ChangeTenant(ctx context.Context, caller *Caller, change TenantChange) (changed *Tenant, err error) {
	ctx, cancel := context.WithTimeout(ctx, resumeTimeout)
	defer cancel()
	id, scope := caller.Tenant.ID, caller.Tenant.Scope
	err = write(ctx, scope, func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		row, err := q.TenantLock(ctx, id)
		if err != nil {
			return dbutil.OrAbsent(err, ErrNoTenant)
		}
		changed = s.tenantFrom(row)
		was, now := *changed, s.db.Now()
		changed.Limits = Limits{*cmp.Or(change.MaxQueues, &was.MaxQueues), *cmp.Or(change.MaxBytes, &was.MaxBytes), *cmp.Or(change.MaxRate, &was.MaxRate)}
		if err := changed.check(); err != nil {
			return err
		}
		var acts []audit.Act
		if changed.Limits != was.Limits {
			acts = append(acts, audit.Act{Action: "tenant.set_limits", Details: map[string]any{
				"maxQueues": changed.MaxQueues, "maxBytes": changed.MaxBytes, "maxRate": changed.MaxRate,
			}})
		}
		switch {
		case change.Suspended == nil || *change.Suspended == (was.SuspendedAt != nil):
		case *change.Suspended:
			changed.SuspendedAt, acts = &now, append(acts, audit.Act{Action: "tenant.suspend"})
		default:
			away := max(now.Sub(*was.SuspendedAt), 0)
			changed.SuspendedAt, changed.ExpiryRestsUntil, acts = nil, was.expiryRest(now, away), append(acts, audit.Act{Action: "tenant.resume"})
			if err := s.OnResume.Run(ctx, tx, scope, away); err != nil {
				return err
			}
		}
		if len(acts) == 0 {
			return errUnchanged
		}
		for _, act := range acts { // the operator's chain first, as in a creation
			act.Target = id.String()
			audit.Record(tx, caller.Actor(), act)
			act.Tenant, act.Target = id, was.Name
			audit.Record(tx, caller.Actor(), act)
		}
		s.invalidateKeys(tx, id)
		if err := q.TenantSetLimits(ctx, limitsOf(changed)); err != nil {
			return err
		}
		return s.OnChange.Run(ctx, tx, scope, changed)
	})
	if errors.Is(err, errUnchanged) {
		return changed, nil
	}
	return changed, err
}

func limitsOf(t *Tenant) db.TenantSetLimitsParams {
	return db.TenantSetLimitsParams{
		ID: t.ID, MaxQueues: int32(t.MaxQueues), MaxBytes: t.MaxBytes, MaxRate: int32(t.MaxRate), SuspendedAt: t.SuspendedAt, ExpiryRestsUntil: t.ExpiryRestsUntil,
	}
}
