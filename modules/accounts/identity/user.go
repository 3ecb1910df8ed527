package identity

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// MaxUsers is how many a tenant may have.
const MaxUsers = 1000

// User is a person who logs in with a password.
type User struct {
	ID        uuid.UUID
	Login     string // unique on the server, whatever its case
	Roles     Roles
	CreatedAt time.Time
}

// NewUser describes a user to add.
type NewUser struct {
	Login, Password string
	Roles           []string
}

func userFrom(row db.ControlUser) *User {
	return &User{ID: row.ID, Login: row.Login, Roles: row.Roles, CreatedAt: row.CreatedAt}
}

// Users returns a tenant's users, oldest first.
func (s *Service) Users(ctx context.Context, tenant *Tenant) ([]*User, error) {
	rows, err := dbutil.Value(ctx, tenant.Scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.ControlUser, error) {
		return db.New(conn).UserList(ctx, tenant.ID)
	})
	if err != nil {
		return nil, err
	}
	users := make([]*User, len(rows))
	for i, row := range rows {
		users[i] = userFrom(row)
	}
	return users, nil
}

// AddUser gives the caller's tenant a user, with roles that the caller has. A
// tenant's first user gets all of the caller's roles, unless it is to be read-only.
func (s *Service) AddUser(ctx context.Context, caller *Caller, spec NewUser) (*User, error) {
	if caller.ExpiresAt != nil {
		return nil, errOutlives
	}
	roles, err := caller.Roles.grant(spec.Roles)
	if err != nil {
		return nil, err
	}
	if err := checkLogin(spec.Login); err != nil {
		return nil, err
	}
	if err := checkNewPassword("password", spec.Password); err != nil {
		return nil, err
	}
	hash, err := s.hasher.hash(ctx, spec.Password)
	if err != nil {
		return nil, err
	}

	var row db.ControlUser
	err = writeLocked(ctx, caller.Tenant, func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		count, err := q.UserCount(ctx, caller.Tenant.ID)
		switch {
		case err != nil:
			return err
		case count >= MaxUsers:
			return fault.Translated(fault.Conflict, "too_many_users", i18n.T("Пользователей может быть не больше %d; сначала удалите одного.", "A tenant may have %d users; delete one first.").With(MaxUsers))
		case count == 0 && !roles.Has(RoleReadOnly):
			roles = caller.Roles
		}
		row, err = insertUser(ctx, tx, caller.Actor(), caller.Tenant.ID, spec.Login, hash, roles)
		return err
	})
	if err != nil {
		return nil, err
	}
	return userFrom(row), nil
}

func insertUser(ctx context.Context, tx *postgres.Tx, by audit.Actor, tenantID uuid.UUID, login, passwordHash string, roles Roles) (db.ControlUser, error) {
	audit.Record(tx, by, audit.Act{Tenant: tenantID, Action: "user.create", Target: login, Details: map[string]any{"roles": roles}})
	return db.New(tx).UserInsert(ctx, db.UserInsertParams{ID: uuid.New(), TenantID: tenantID, Login: login, PasswordHash: passwordHash, Roles: roles})
}

// SetRoles replaces the roles of a user of the caller's tenant. The user may
// keep a role that the caller lacks, but not gain one.
func (s *Service) SetRoles(ctx context.Context, caller *Caller, id uuid.UUID, roles []string) (changed *User, err error) {
	err = s.changeUser(ctx, caller, id, "user.set_roles", func(ctx context.Context, q *db.Queries, user *User) (err error) {
		grantable := append(append(Roles{}, caller.Roles...), user.Roles...)
		had := user.Roles
		if user.Roles, err = grantable.grant(roles); err != nil {
			return err
		}
		if caller.ExpiresAt != nil && user.Roles.widens(had) {
			return errOutlives
		}
		if changed = user; len(had) == len(user.Roles) && !slices.ContainsFunc(had, func(role string) bool { return !user.Roles.Has(role) }) {
			return errUnchanged
		}
		return q.UserSetRoles(ctx, user.Roles, id)
	})
	if err != nil && !errors.Is(err, errUnchanged) {
		return nil, err
	}
	return changed, nil
}

// errUnchanged ends a change that has nothing to do, and so nothing to audit.
var errUnchanged = errors.New("nothing changes")

// DeleteUser deletes a user of the caller's tenant, and so ends that user's sessions.
func (s *Service) DeleteUser(ctx context.Context, caller *Caller, id uuid.UUID) error {
	return s.changeUser(ctx, caller, id, "user.delete", func(ctx context.Context, q *db.Queries, _ *User) error {
		return q.UserDelete(ctx, id)
	})
}

// changeUser undoes a change that leaves the tenant's users without an admin who can make changes.
func (s *Service) changeUser(ctx context.Context, caller *Caller, id uuid.UUID, action string, change func(context.Context, *db.Queries, *User) error) error {
	tenant, by := caller.Tenant, caller.Actor()
	return writeLocked(ctx, tenant, func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		row, err := q.UserGet(ctx, tenant.ID, id)
		if err != nil {
			return dbutil.OrAbsent(err, ErrNoUser)
		}
		user := userFrom(row)
		if err := change(ctx, q, user); err != nil {
			return err
		}
		audit.Record(tx, by, audit.Act{Tenant: tenant.ID, Action: action, Target: user.Login, Details: map[string]any{"roles": user.Roles}})
		if !Roles(row.Roles).Manages() {
			return nil
		}
		return keepAnAdminUser(ctx, q, tenant.ID)
	})
}

func keepAnAdminUser(ctx context.Context, q *db.Queries, tenantID uuid.UUID) error {
	admins, err := q.UserCountAdmins(ctx, tenantID)
	if err == nil && admins == 0 {
		return ErrLastAdmin
	}
	return err
}

// SetPassword is the command line's cure for a lost password. It ends the user's sessions.
func (s *Service) SetPassword(ctx context.Context, login, password string) error {
	if err := checkLogin(login); err != nil {
		return err
	}
	if err := checkNewPassword("password", password); err != nil {
		return err
	}
	return s.replacePassword(ctx, s.db.Control(), audit.Command, login, password, nil)
}

// replacePassword is [ErrNoUser] if oldHash is given and is no longer the user's.
func (s *Service) replacePassword(ctx context.Context, through writer, by audit.Actor, login, password string, oldHash *string) error {
	hash, err := s.hasher.hash(ctx, password)
	if err != nil {
		return err
	}
	return write(ctx, through, func(ctx context.Context, tx *postgres.Tx, q *db.Queries) error {
		user, err := q.UserSetPassword(ctx, db.UserSetPasswordParams{Login: login, PasswordHash: hash, Replaces: oldHash})
		if err != nil {
			return dbutil.OrAbsent(err, ErrNoUser)
		}
		audit.Record(tx, by, audit.Act{Tenant: user.TenantID, Action: "user.set_password", Target: user.Login})
		return q.SessionDeleteOfUser(ctx, user.ID)
	})
}
