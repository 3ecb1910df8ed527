package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const maxKeysPerTenant = 100

// CodeKeyExpired is the code of the fault with which an expired key is refused.
const CodeKeyExpired = "key_expired"

// Key is an access key with its secret. It is shared through a cache, and must not be changed.
type Key struct {
	AccessKey string
	Secret    string
	Tenant    *Tenant
	Name      string // may be empty
	Roles     Roles
	Scope     *Scope
	CreatedAt time.Time
	// ExpiresAt and LastUsedAt are nil for never.
	ExpiresAt, LastUsedAt *time.Time

	deadline time.Time // ExpiresAt on this node's clock, which may differ from PostgreSQL's
}

// Expired reports whether the key's time has run out.
func (k *Key) Expired() bool { return !k.deadline.IsZero() && !time.Now().Before(k.deadline) }

func (k *Key) errExpired() error {
	return fault.Translated(fault.Unauthenticated, CodeKeyExpired,
		i18n.T("Срок действия ключа доступа истёк %s.", "The access key expired at %s.").With(k.ExpiresAt.UTC().Format(time.RFC3339)))
}

// Caller returns whoever has shown that they hold the key.
func (k *Key) Caller() *Caller {
	return &Caller{Tenant: k.Tenant, Roles: k.Roles, Method: ByAccessKey, Name: k.AccessKey, KeyName: k.Name, Scope: k.Scope, ExpiresAt: k.ExpiresAt}
}

// LogValue keeps the secret out of logs.
func (k *Key) LogValue() slog.Value { return slog.StringValue(k.AccessKey) }

// NewKey describes a key to add.
type NewKey struct {
	// AccessKey and SecretKey are given both or neither. They are random by default.
	AccessKey, SecretKey string
	// Name ends the key's ARN. Keys may share one, so that a rotation keeps the ARN.
	Name string
	// Roles and Scope exclude each other.
	Roles []string
	Scope *Scope
	// ExpiresAt is nil for never.
	ExpiresAt *time.Time
}

// Key returns an access key, from memory if it was used in the last few seconds. One that does
// not exist is [ErrUnknownKey], and one that has expired has [CodeKeyExpired]; an outage is another error.
func (s *Service) Key(ctx context.Context, accessKey string) (*Key, error) {
	key, err := s.findKey(ctx, accessKey)
	if err == nil && key.Expired() {
		return nil, key.errExpired()
	}
	return key, err
}

// AuthenticateKey returns the caller that an access key and its secret stand for.
func (s *Service) AuthenticateKey(ctx context.Context, accessKey, secret string) (*Caller, error) {
	key, err := s.findKey(ctx, accessKey)
	if err != nil {
		return nil, err
	}
	// Digests have one length, so the comparison does not tell the secret's.
	given, wanted := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(key.Secret))
	if subtle.ConstantTimeCompare(given[:], wanted[:]) != 1 {
		return nil, ErrUnknownKey
	}
	if key.Expired() {
		return nil, key.errExpired()
	}
	s.KeyUsed(key)
	return key.Caller(), nil
}

// Keys returns a tenant's keys with their secrets, oldest first.
func (s *Service) Keys(ctx context.Context, tenant *Tenant) ([]*Key, error) {
	rows, err := dbutil.Value(ctx, tenant.Scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.AccessKeyListRow, error) {
		return db.New(conn).AccessKeyList(ctx, tenant.ID)
	})
	if err != nil {
		return nil, err
	}
	keys := make([]*Key, len(rows))
	for i, row := range rows {
		if keys[i], err = s.keyFrom(row.ControlAccessKey, tenant, row.ReadAt); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// Credentials returns the tenant's oldest key that works on every queue and has no role beyond
// the caller's. A key that expires gets only itself, and a read-only caller nothing.
func (s *Service) Credentials(ctx context.Context, caller *Caller) (*Key, error) {
	if caller.Roles.Has(RoleReadOnly) {
		return nil, forbidden(i18n.T("Роль %s не даёт читать секреты ключей.", "The role %s is shown no key's secret.").With(RoleReadOnly))
	}
	if caller.ExpiresAt != nil {
		return s.Key(ctx, caller.Name)
	}
	keys, err := s.Keys(ctx, caller.Tenant)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if key.Scope == nil && !key.Expired() && caller.Roles.Covers(key.Roles) {
			return key, nil
		}
	}
	return nil, fault.Translated(fault.NotFound, ErrNoKey.Code, i18n.T("Нет действующего ключа доступа ко всем очередям в пределах ваших ролей; добавьте его.",
		"The tenant has no working access key for all its queues within your roles; add one."))
}

// keyFor checks the description, and returns the key that it gives when the caller asks.
func (spec NewKey) keyFor(caller *Caller) (key *Key, err error) {
	key = &Key{AccessKey: spec.AccessKey, Secret: spec.SecretKey, Tenant: caller.Tenant, Name: spec.Name, ExpiresAt: spec.ExpiresAt}
	if err := cmp.Or(checkOwnKey(spec.AccessKey, spec.SecretKey), checkKeyName(spec.Name)); err != nil {
		return nil, err
	}
	if key.Scope, err = spec.Scope.checked(); err != nil {
		return nil, err
	}
	if spec.Scope != nil && len(spec.Roles) > 0 {
		return nil, invalidInput(i18n.T("У ключа со scope не бывает roles; укажите что-то одно.", "A key with a scope has no roles; give one or the other."))
	}
	if key.Roles, err = caller.Roles.grant(spec.Roles); err != nil {
		return nil, err
	}
	if spec.ExpiresAt != nil && (spec.ExpiresAt.Unix() < 0 || spec.ExpiresAt.UTC().Year() > 9999) {
		return nil, errExpiry(*spec.ExpiresAt)
	}
	if caller.ExpiresAt != nil && (spec.ExpiresAt == nil || spec.ExpiresAt.After(*caller.ExpiresAt)) {
		return nil, errOutlives
	}
	if key.AccessKey == "" {
		key.AccessKey, key.Secret = randomKey()
	}
	return key, nil
}

func errExpiry(at time.Time) error {
	return invalidInput(i18n.T("Срок действия должен быть в будущем и до 10000 года, а указано %s. expiresAt — миллисекунды с 1970 года, expires_at — время по RFC 3339.",
		"The expiry must be in the future and before the year 10000, but is %s. expiresAt is in milliseconds since 1970, and expires_at in RFC 3339.").
		With(at.UTC().Format(time.RFC3339)))
}

// AddKey gives the caller's tenant one more key, with no role that the caller lacks and no longer life.
func (s *Service) AddKey(ctx context.Context, caller *Caller, spec NewKey) (*Key, error) {
	key, err := spec.keyFor(caller)
	if err != nil {
		return nil, err
	}
	err = writeLocked(ctx, key.Tenant, func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		switch count, err := q.AccessKeyCount(ctx, key.Tenant.ID); {
		case err != nil:
			return err
		case count >= maxKeysPerTenant:
			return fault.Translated(fault.Conflict, "too_many_keys", i18n.T("Ключей доступа может быть не больше %d; сначала отзовите один.", "A tenant may have %d access keys; revoke one first.").With(maxKeysPerTenant))
		}
		return s.insertKey(ctx, tx, caller.Actor(), key)
	})
	if err != nil {
		return nil, err
	}
	return key, nil
}

// RevokeKey deletes a key of the caller's tenant. Only the operator may delete
// the last admin key of a tenant that has no other lasting way to log in as one.
func (s *Service) RevokeKey(ctx context.Context, caller *Caller, accessKey string) error {
	if !isAccessKey(accessKey) {
		return ErrNoKey
	}
	tenant := caller.Tenant
	return writeLocked(ctx, tenant, func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		revoked, err := q.AccessKeyDelete(ctx, tenant.ID, accessKey)
		if err != nil {
			return dbutil.OrAbsent(err, ErrNoKey)
		}
		s.invalidateKeys(tx, tenant.ID)
		audit.Record(tx, caller.Actor(), audit.Act{Tenant: tenant.ID, Action: "key.revoke", Target: accessKey})
		if !Roles(revoked.Roles).Manages() || revoked.ExpiresAt != nil || caller.Method == ByOperator || caller.Method == ByToken {
			return nil
		}
		if keys, err := q.AccessKeyCountAdmins(ctx, tenant.ID); err != nil || keys > 0 {
			return err
		}
		return keepAnAdminUser(ctx, q, tenant.ID)
	})
}

func (s *Service) insertKey(ctx context.Context, tx *postgres.Tx, by audit.Actor, key *Key) (err error) {
	params := db.AccessKeyInsertParams{
		AccessKey:    key.AccessKey,
		TenantID:     key.Tenant.ID,
		SealedSecret: s.keyring.Seal([]byte(key.Secret), keyBinding(key.Tenant.ID, key.AccessKey)),
		Roles:        key.Roles,
		Name:         key.Name,
		ExpiresAt:    key.ExpiresAt,
	}
	details := map[string]any{"roles": key.Roles}
	if key.Name != "" {
		details["name"] = key.Name
	}
	if key.Scope != nil {
		params.ScopeQueues, params.ScopeActions = key.Scope.Queues, key.Scope.Actions
		details["queues"], details["actions"] = key.Scope.Queues, key.Scope.Actions
	}
	if key.ExpiresAt != nil {
		details["expires"] = key.ExpiresAt.UTC().Format(time.RFC3339)
	}
	s.invalidateKeys(tx, key.Tenant.ID)
	audit.Record(tx, by, audit.Act{Tenant: key.Tenant.ID, Action: "key.create", Target: key.AccessKey, Details: details})

	key.CreatedAt, err = db.New(tx).AccessKeyInsert(ctx, params)
	if err == nil && key.ExpiresAt != nil && !key.ExpiresAt.After(key.CreatedAt) {
		return errExpiry(*key.ExpiresAt)
	}
	return err
}

// invalidateKeys has every node forget what it knows of the tenant and its keys, once tx commits.
func (s *Service) invalidateKeys(tx *postgres.Tx, tenantID uuid.UUID) {
	s.keys.InvalidateTx(tx, tenantID)
	tx.AfterCommit(func() { // on the other nodes, the three share a topic
		s.accounts.Invalidate(tenantID)
		s.tenants.Invalidate(tenantID)
	})
}

func (s *Service) findKey(ctx context.Context, accessKey string) (*Key, error) {
	if !isAccessKey(accessKey) {
		return nil, ErrUnknownKey
	}
	key, err := s.keys.Get(ctx, accessKey)
	if err == nil && key == nil {
		return nil, ErrUnknownKey
	}
	return key, err
}

func (s *Service) loadKey(ctx context.Context, accessKey string) (*Key, uuid.UUID, error) {
	row, err := read(ctx, s, func(ctx context.Context, q *db.Queries) (db.AccessKeyGetRow, error) {
		return q.AccessKeyGet(ctx, accessKey)
	})
	if err != nil {
		return nil, uuid.Nil, dbutil.OrAbsent(err, nil)
	}
	key, err := s.keyFrom(row.ControlAccessKey, s.tenantFrom(row.ControlTenant), row.ReadAt)
	return key, row.ControlTenant.ID, err
}

func (s *Service) keyFrom(row db.ControlAccessKey, tenant *Tenant, readAt time.Time) (*Key, error) {
	secret, err := s.keyring.Open(row.SealedSecret, keyBinding(tenant.ID, row.AccessKey))
	if err != nil {
		return nil, fmt.Errorf("open the secret of access key %s: %w", row.AccessKey, err)
	}
	key := &Key{
		AccessKey: row.AccessKey, Secret: string(secret), Tenant: tenant, Name: row.Name, Roles: row.Roles,
		CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt, LastUsedAt: row.LastUsedAt,
	}
	if row.ScopeQueues != nil {
		key.Scope = &Scope{Queues: row.ScopeQueues, Actions: row.ScopeActions}
	}
	if row.ExpiresAt != nil {
		key.deadline = time.Now().Add(row.ExpiresAt.Sub(readAt))
	}
	return key, nil
}

// keyBinding ties a sealed secret to its row: moved to another key or tenant, it does not open.
func keyBinding(tenantID uuid.UUID, accessKey string) []byte {
	return append(tenantID[:], accessKey...)
}

// randomKey has the lengths of AWS's keys, which some tools check, but not their prefix.
func randomKey() (accessKey, secret string) {
	var random [30]byte
	rand.Read(random[:])
	return "SLCE" + rand.Text()[:16], base64.StdEncoding.EncodeToString(random[:])
}
