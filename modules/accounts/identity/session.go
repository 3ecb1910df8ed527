package identity

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"sluice/modules/accounts/identity/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// SessionLifetime is how long a password login lasts.
const SessionLifetime = 7 * 24 * time.Hour

const (
	sessionIssuer   = "sluice"
	sessionAudience = "sluice/api"
)

// The ways in which a password login fails.
var (
	ErrWrongPassword = fault.Translated(fault.Unauthenticated, "invalid_credentials", i18n.T("Неверный логин или пароль.", "The login or the password is wrong."))
	ErrNoSession     = fault.Translated(fault.Unauthenticated, "session_ended", i18n.T("Сеанс завершён; войдите снова.", "The session has ended; log in again."))
)

// decoyHash is checked for a login that does not exist, so that it takes as long as one that does.
var decoyHash = encodeHash(make([]byte, argonSaltSize), make([]byte, argonHashSize))

// Login checks a password, and opens a session. It returns the session's token, a JWT.
func (s *Service) Login(ctx context.Context, login, password string, from netip.Addr) (*Caller, string, error) {
	found, err := s.checkPassword(ctx, login, password, from)
	if err != nil {
		return nil, "", err
	}
	if err := s.tenantFrom(found.ControlTenant).Active(); err != nil {
		return nil, "", err
	}
	user, sessionID := found.ControlUser, uuid.New()

	var expires time.Time
	err = write(ctx, s.db.Control(), func(ctx context.Context, _ *postgres.Tx, q *db.Queries) error {
		expires, err = q.SessionInsert(ctx, db.SessionInsertParams{
			ID: sessionID, UserID: user.ID, PasswordHash: user.PasswordHash, LifetimeSeconds: SessionLifetime.Seconds(),
		})
		if err != nil {
			return dbutil.OrAbsent(err, ErrWrongPassword)
		}
		return q.SessionDeleteExpiredOfUser(ctx, user.ID)
	})
	if err != nil {
		return nil, "", err
	}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		ID:        sessionID.String(),
		Subject:   user.ID.String(),
		Issuer:    sessionIssuer,
		Audience:  jwt.ClaimStrings{sessionAudience},
		ExpiresAt: jwt.NewNumericDate(expires),
	}).SignedString(s.sessionKey())
	return s.sessionCaller(sessionID, user, found.ControlTenant), token, err
}

// AuthenticateSession returns the caller behind a token from [Service.Login]. It asks
// the database each time, so a logout or a change of roles holds on every node at once.
func (s *Service) AuthenticateSession(ctx context.Context, token string) (*Caller, error) {
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return s.sessionKey(), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired(),
		jwt.WithIssuer(sessionIssuer), jwt.WithAudience(sessionAudience), jwt.WithStrictDecoding(), jwt.WithTimeFunc(s.db.Now))
	if err != nil {
		return nil, ErrNoSession
	}
	id, err := uuid.Parse(claims.ID)
	if err != nil {
		return nil, ErrNoSession
	}
	row, err := read(ctx, s, func(ctx context.Context, q *db.Queries) (db.SessionGetRow, error) { return q.SessionGet(ctx, id) })
	if err != nil {
		return nil, dbutil.OrAbsent(err, ErrNoSession)
	}
	return s.sessionCaller(id, row.ControlUser, row.ControlTenant), nil
}

// Logout ends the caller's session, if it has one.
func (s *Service) Logout(ctx context.Context, caller *Caller) error {
	if caller.Method != ByPassword {
		return nil
	}
	return write(ctx, caller.Tenant.Scope, func(ctx context.Context, _ *postgres.Tx, q *db.Queries) error {
		return q.SessionDelete(ctx, caller.SessionID)
	})
}

// ChangePassword replaces the caller's own password and ends all of the user's sessions, this one too.
func (s *Service) ChangePassword(ctx context.Context, caller *Caller, current, next string, from netip.Addr) error {
	if caller.Method != ByPassword {
		return forbidden(i18n.T("Сменить пароль может только тот, кто вошёл по паролю.", "Only a user who logged in with a password can change it."))
	}
	if err := checkNewPassword("newPassword", next); err != nil {
		return err
	}
	found, err := s.checkPassword(ctx, caller.Name, current, from)
	if err == nil {
		err = s.replacePassword(ctx, caller.Tenant.Scope, caller.Actor(), caller.Name, next, &found.ControlUser.PasswordHash)
	}
	if errors.Is(err, ErrWrongPassword) || errors.Is(err, ErrNoUser) {
		return fault.Translated(fault.Forbidden, "wrong_password", i18n.T("Текущий пароль неверен.", "The current password is wrong."))
	}
	return err
}

func (s *Service) checkPassword(ctx context.Context, login, password string, from netip.Addr) (*db.UserGetByLoginRow, error) {
	allowance := s.throttle.allowanceOf(login, from)
	if err := allowance.check(time.Now()); err != nil {
		return nil, err
	}

	found := db.UserGetByLoginRow{ControlUser: db.ControlUser{PasswordHash: decoyHash}}
	if checkLogin(login) == nil {
		row, err := read(ctx, s, func(ctx context.Context, q *db.Queries) (db.UserGetByLoginRow, error) {
			return q.UserGetByLogin(ctx, login)
		})
		if err == nil {
			found = row
		} else if !errors.Is(err, pgx.ErrNoRows) {
			return nil, err
		}
	}
	matches, err := s.hasher.verify(ctx, password, found.ControlUser.PasswordHash)
	if err != nil {
		return nil, err
	}

	// Guesses sent together all pass the first check; those past the limit must not learn their result.
	if err := allowance.check(time.Now()); err != nil {
		return nil, err
	}
	if !matches {
		allowance.spend(time.Now())
		return nil, ErrWrongPassword
	}
	return &found, nil
}

func (s *Service) sessionCaller(id uuid.UUID, user db.ControlUser, tenant db.ControlTenant) *Caller {
	return &Caller{Tenant: s.tenantFrom(tenant), Roles: user.Roles, Method: ByPassword, Name: user.Login, UserID: user.ID, SessionID: id}
}

func (s *Service) sessionKey() []byte { return s.keyring.Derive("sessions") }
