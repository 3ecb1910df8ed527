package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/httpapi"
)

// User is a person who logs in with a password.
type User struct {
	ID        string   `json:"id"`
	Login     string   `json:"login"`
	Roles     []string `json:"roles"`
	CreatedAt int64    `json:"createdAt"`
}

func describeUser(user *identity.User) User {
	return User{ID: user.ID.String(), Login: user.Login, Roles: user.Roles, CreatedAt: user.CreatedAt.UnixMilli()}
}

// NewUser describes a user to add.
type NewUser struct {
	Login    string   `json:"login"`
	Password string   `json:"password"`
	Roles    []string `json:"roles,omitempty"`
}

// UserChange replaces a user's roles.
type UserChange struct {
	Roles []string `json:"roles"`
}

func (h *handlers) addUserRoutes(admin *httpapi.Group) {
	httpapi.Handle(admin, httpapi.Route{
		ID: "listUsers", Method: http.MethodGet, Path: "/users", Summary: "List the users",
	}, h.listUsers)
	httpapi.Handle(admin, httpapi.Route{
		ID: "addUser", Method: http.MethodPost, Path: "/users", Summary: "Add a user", Status: http.StatusCreated, Strict: true,
	}, h.addUser)
	httpapi.HandleBased(admin, httpapi.Route{
		ID: "changeUser", Method: http.MethodPatch, Path: "/users/{id}", Summary: "Replace a user's roles", Strict: true,
	}, h.changeUser, httpapi.OfID[httpapi.Change[UserChange]](h.currentUser))
	httpapi.HandleBased(admin, httpapi.Route{
		ID: "deleteUser", Method: http.MethodDelete, Path: "/users/{id}", Summary: "Delete a user",
	}, h.deleteUser, httpapi.OfID[httpapi.ByID](h.currentUser))
}

func (h *handlers) currentUser(ctx context.Context, id string) (*User, error) {
	users, err := httpapi.BodyOf(h.listUsers(ctx, nil))
	return httpapi.Find(users.Items, func(user User) bool { return strings.EqualFold(user.ID, id) }), err
}

func (h *handlers) listUsers(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[httpapi.List[User]], error) {
	users, err := h.service.Users(ctx, identity.CallerFrom(ctx).Tenant)
	return httpapi.ListOf(users, describeUser), err
}

func (h *handlers) addUser(ctx context.Context, in *httpapi.JSON[NewUser]) (*httpapi.JSON[User], error) {
	user, err := h.service.AddUser(ctx, identity.CallerFrom(ctx), identity.NewUser(in.Body))
	if err != nil {
		return nil, err
	}
	return httpapi.Answer(describeUser(user)), nil
}

func (h *handlers) changeUser(ctx context.Context, in *httpapi.Change[UserChange]) (*httpapi.JSON[User], error) {
	id, err := uuid.Parse(in.ID)
	if err != nil {
		return nil, identity.ErrNoUser
	}
	user, err := h.service.SetRoles(ctx, identity.CallerFrom(ctx), id, in.Body.Roles)
	if err != nil {
		return nil, err
	}
	return httpapi.Answer(describeUser(user)), nil
}

func (h *handlers) deleteUser(ctx context.Context, in *httpapi.ByID) (*httpapi.None, error) {
	id, err := uuid.Parse(in.ID)
	if err != nil {
		return nil, identity.ErrNoUser
	}
	return nil, h.service.DeleteUser(ctx, identity.CallerFrom(ctx), id)
}
