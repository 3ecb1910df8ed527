package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/httpapi"
)

// Me describes the caller.
type Me struct {
	Login      string   `json:"login" doc:"The user's login, the access key, or an outside login's e-mail."`
	Method     string   `json:"method" enum:"password,accessKey,token,dev"`
	Roles      []string `json:"roles"`
	UserID     string   `json:"userId,omitempty"`
	Email      string   `json:"email,omitempty" doc:"Set for an outside login."`
	TenantID   string   `json:"tenantId"`
	TenantName string   `json:"tenantName"`
	AccountID  string   `json:"accountId"`
}

func describeCaller(caller *identity.Caller) Me {
	me := Me{
		Login:      caller.Name,
		Method:     string(caller.Method),
		Roles:      caller.Roles,
		TenantID:   caller.Tenant.ID.String(),
		TenantName: caller.Tenant.Name,
		AccountID:  caller.Tenant.AccountID,
	}
	switch caller.Method {
	case identity.ByPassword:
		me.UserID = caller.UserID.String()
	case identity.ByToken:
		me.Email = caller.Name
	}
	return me
}

// Login is a user's login and password.
type Login struct {
	Login    string `json:"login"`
	Password string `json:"password"`
}

// PasswordChange replaces the caller's own password.
type PasswordChange struct {
	CurrentPassword string `json:"currentPassword"`
	NewPassword     string `json:"newPassword"`
}

type withCookie[T any] struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   T
}

func (h *handlers) addSessionRoutes(public, member *httpapi.Group) {
	httpapi.Handle(public, httpapi.Route{
		ID: "login", Method: http.MethodPost, Path: "/auth/login", Summary: "Log in with a password",
	}, h.login)
	httpapi.Handle(member, httpapi.Route{
		ID: "getMe", Method: http.MethodGet, Path: "/auth/me", Summary: "Describe the caller",
	}, h.me)
	httpapi.Handle(member, httpapi.Route{
		ID: "logout", Method: http.MethodPost, Path: "/auth/logout", Summary: "End this session", ChangesNothing: true,
	}, h.logout)
	httpapi.Handle(member, httpapi.Route{
		ID: "changePassword", Method: http.MethodPost, Path: "/auth/password", Summary: "Change the password and end every session",
		ChangesNothing: true, // but the caller's own login
	}, h.changePassword)
}

func (h *handlers) login(ctx context.Context, in *httpapi.JSON[Login]) (*withCookie[Me], error) {
	caller, token, err := h.service.Login(ctx, in.Body.Login, in.Body.Password, httpapi.RequestFrom(ctx).Peer.Address)
	if err != nil {
		return nil, err
	}
	return &withCookie[Me]{sessionCookie(ctx, token, int(identity.SessionLifetime.Seconds())), describeCaller(caller)}, nil
}

func (h *handlers) me(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[Me], error) {
	return httpapi.Answer(describeCaller(identity.CallerFrom(ctx))), nil
}

func (h *handlers) logout(ctx context.Context, _ *httpapi.None) (*withCookie[httpapi.Done], error) {
	return loggedOut(ctx), h.service.Logout(ctx, identity.CallerFrom(ctx))
}

func (h *handlers) changePassword(ctx context.Context, in *httpapi.JSON[PasswordChange]) (*withCookie[httpapi.Done], error) {
	from := httpapi.RequestFrom(ctx).Peer.Address
	return loggedOut(ctx), h.service.ChangePassword(ctx, identity.CallerFrom(ctx), in.Body.CurrentPassword, in.Body.NewPassword, from)
}

func loggedOut(ctx context.Context) *withCookie[httpapi.Done] {
	return &withCookie[httpapi.Done]{sessionCookie(ctx, "", -1), httpapi.Done{OK: true}}
}

func sessionCookie(ctx context.Context, token string, maxAge int) http.Cookie {
	return http.Cookie{ //nolint:gosec // over plain HTTP a browser would drop a Secure cookie
		Name:     httpapi.SessionCookie,
		Value:    token,
		Path:     "/",
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   httpapi.RequestFrom(ctx).Secure,
		SameSite: http.SameSiteLaxMode,
	}
}
