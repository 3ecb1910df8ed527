package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

// DefaultMaxQueues is the quota of a tenant that was given none.
const DefaultMaxQueues = 1000

const (
	highestMaxQueues = 1_000_000

	// createTimeout is well inside schemaLease, so a schema is never reclaimed from under its creator.
	createTimeout = 30 * time.Second

	// Each creation opens a connection of its own, outside the pool.
	concurrentCreations = 4
)

// NewTenant describes a tenant to create. Only Name is required.
type NewTenant struct {
	Name string
	// Email lets outside logins with that address act for the tenant.
	Email string
	// AccountID is twelve digits, random by default.
	AccountID string
	// MaxQueues defaults to [DefaultMaxQueues].
	MaxQueues *int
	// MaxBytes and MaxRate are as in [Limits].
	MaxBytes int64
	MaxRate  int
	// AccessKey and SecretKey are the first key, both or neither. They are random by default.
	AccessKey, SecretKey string
	// Login and Password create the first user, both or neither.
	Login, Password string
	// By is the server itself by default.
	By audit.Actor

	bootstrap bool
	activate  func(context.Context, *postgres.Tx, *Tenant) error // set for an import
}

// CreateTenant creates a tenant and returns its first key, whose Tenant is the new one.
//
// It is all or nothing. The schema is built first, under a fresh id that claims
// no name, key or login; one last transaction then makes it a tenant. A failure
// or crash before that leaves only an unowned schema, which is reclaimed.
func (s *Service) CreateTenant(ctx context.Context, spec NewTenant) (*Key, error) {
	if err := spec.prepare(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	select {
	case s.creations <- struct{}{}:
		defer func() { <-s.creations }()
	case <-ctx.Done():
		return nil, errBusy.Because(ctx.Err())
	}

	var (
		passwordHash string
		err          error
	)
	if spec.Login != "" {
		if passwordHash, err = s.hasher.hash(ctx, spec.Password); err != nil {
			return nil, err
		}
	}
	id := uuid.New()
	if err := s.reserveSchema(ctx, id, &spec); err != nil {
		return nil, err
	}
	key, err := s.buildTenant(ctx, id, &spec, passwordHash)
	if err != nil {
		s.abandon(ctx, id)
		return nil, err
	}
	return key, nil
}

func (s *Service) abandon(ctx context.Context, id uuid.UUID) {
	if _, err := s.dropUnowned(context.WithoutCancel(ctx), id); err != nil {
		s.logger.WarnContext(ctx, "an unfinished tenant's schema will be dropped later", "tenant", id, "error", err)
	}
}

// EnsureTenant creates the tenant once in the life of the database, however many
// nodes race to. It returns nil, and no error, if that has been done before or a
// tenant already has the name: a deleted one does not come back.
func (s *Service) EnsureTenant(ctx context.Context, spec NewTenant) (*Key, error) {
	if done, err := s.IsEnsured(ctx, spec.Name); done || err != nil {
		return nil, err
	}
	spec.bootstrap = true
	key, err := s.CreateTenant(ctx, spec)
	if fault.Is(err, fault.Conflict) {
		// The loser of a race meets whichever of the winner's rows comes first.
		if done, err := s.IsEnsured(ctx, spec.Name); done || err != nil {
			return nil, err
		}
	}
	return key, err
}

// IsEnsured reports whether [Service.EnsureTenant] has nothing left to do for the name.
func (s *Service) IsEnsured(ctx context.Context, name string) (bool, error) {
	return read(ctx, s, func(ctx context.Context, q *db.Queries) (bool, error) { return q.BootstrapIsDone(ctx, name) })
}

// reserveSchema also looks for conflicts, only to spare building a schema in vain: the constraints decide.
func (s *Service) reserveSchema(ctx context.Context, id uuid.UUID, spec *NewTenant) error {
	ctx, cancel := context.WithTimeout(ctx, quickTimeout)
	defer cancel()
	return write(ctx, s.db.Control(), func(ctx context.Context, _ *postgres.Tx, q *db.Queries) error {
		constraint, err := q.TenantFindConflict(ctx, db.TenantFindConflictParams{
			AccessKey: spec.AccessKey, AccountID: spec.AccountID, Login: spec.Login, Email: spec.Email,
		})
		if err != nil {
			return err
		}
		if constraint != "" {
			return conflicts[constraint]
		}
		return q.UnownedSchemaInsert(ctx, id, schemaLease.Seconds())
	})
}

func (s *Service) buildTenant(ctx context.Context, id uuid.UUID, spec *NewTenant, passwordHash string) (*Key, error) {
	version, err := s.db.CreateTenant(ctx, id)
	if err != nil {
		return nil, err
	}
	params := db.TenantInsertParams{
		ID:            id,
		Name:          spec.Name,
		AccountID:     spec.AccountID,
		MaxQueues:     int32(*spec.MaxQueues),
		MaxBytes:      spec.MaxBytes,
		MaxRate:       int32(spec.MaxRate),
		SchemaVersion: version,
	}
	if spec.Email != "" {
		params.Email = &spec.Email
	}

	key := &Key{AccessKey: spec.AccessKey, Secret: spec.SecretKey, Roles: AllRoles()}
	err = write(ctx, s.db.Control(), func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		switch reserved, err := q.UnownedSchemaDelete(ctx, id); {
		case err != nil:
			return err
		case reserved == 0:
			return errBusy.Because(errors.New("the new schema was reclaimed"))
		}
		row, err := q.TenantInsert(ctx, params)
		if err != nil {
			return err
		}
		if key.Tenant = s.tenantFrom(row); spec.activate != nil {
			if err := spec.activate(ctx, tx, key.Tenant); err != nil {
				return err
			}
		}
		audit.Record(tx, spec.By, audit.Act{Action: spec.creationAct(), Target: id.String()})
		audit.Record(tx, spec.By, audit.Act{Tenant: id, Action: spec.creationAct(), Target: spec.Name, Details: map[string]any{
			"accountId": spec.AccountID, "maxQueues": key.Tenant.MaxQueues,
		}})
		if spec.bootstrap {
			if err := q.BootstrapInsert(ctx, spec.Name, id); err != nil {
				return err
			}
		}
		if spec.Login != "" {
			if _, err := insertUser(ctx, tx, spec.By, id, spec.Login, passwordHash, AllRoles()); err != nil {
				return err
			}
		}
		return s.insertKey(ctx, tx, spec.By, key)
	})
	return key, err
}

// prepare checks the description and fills in its defaults.
func (spec *NewTenant) prepare() (err error) {
	spec.Name = strings.TrimSpace(spec.Name)
	if err := checkText("name", spec.Name, 1, maxNameLength); err != nil {
		return err
	}
	if spec.Email != "" {
		if spec.Email, err = normalizeEmail(spec.Email); err != nil {
			return err
		}
	}
	if spec.AccountID == "" {
		spec.AccountID = randomAccountID()
	}
	if !isAccountID(spec.AccountID) {
		return invalid("account_id must be exactly %d digits.", accountIDLength)
	}
	if spec.MaxQueues == nil {
		spec.MaxQueues = new(DefaultMaxQueues)
	}
	if *spec.MaxQueues < 1 || *spec.MaxQueues > highestMaxQueues {
		return invalid("max_queues must be between 1 and %d.", highestMaxQueues)
	}
	if err := cmp.Or(Limits{MaxBytes: spec.MaxBytes, MaxRate: spec.MaxRate}.check(), checkOwnKey(spec.AccessKey, spec.SecretKey)); err != nil {
		return err
	}
	if spec.AccessKey == "" {
		spec.AccessKey, spec.SecretKey = randomKey()
	}

	if (spec.Login == "") != (spec.Password == "") {
		return invalid("login and password go together: give both or neither.")
	}
	if spec.Login == "" {
		return nil
	}
	if err := checkLogin(spec.Login); err != nil {
		return err
	}
	return checkNewPassword("password", spec.Password)
}

// randomAccountID has no leading zero, which YAML and spreadsheets would drop.
func randomAccountID() string {
	const lowest = 100_000_000_000
	var random [8]byte
	rand.Read(random[:])
	return fmt.Sprint(lowest + binary.BigEndian.Uint64(random[:])%(9*lowest))
}
