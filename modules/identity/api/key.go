package api

import (
	"context"
	"net/http"

	"sluice/modules/identity"
	"sluice/modules/platform/httpapi"
)

// Credentials is all that an SQS client needs.
type Credentials struct {
	AccessKey string   `json:"accessKey"`
	SecretKey string   `json:"secretKey"`
	AccountID string   `json:"accountId"`
	Endpoint  string   `json:"endpoint"`
	Roles     []string `json:"roles"`
}

func credentialsOf(ctx context.Context, key *identity.Key) Credentials {
	return Credentials{
		AccessKey: key.AccessKey,
		SecretKey: key.Secret,
		AccountID: key.Tenant.AccountID,
		Endpoint:  httpapi.RequestFrom(ctx).BaseURL,
		Roles:     key.Roles,
	}
}

// Key is an access key without its secret.
type Key struct {
	AccessKey string   `json:"accessKey"`
	Roles     []string `json:"roles"`
	CreatedAt int64    `json:"createdAt"`
}

// NewKey asks for a random key.
type NewKey struct {
	Roles []string `json:"roles,omitempty" doc:"None by default, which is enough for SQS."`
}

type keyPath struct {
	AccessKey string `path:"key"`
}

func (h *handlers) addKeyRoutes(admin *httpapi.Group) {
	httpapi.Handle(admin, httpapi.Route{
		ID: "getCredentials", Method: http.MethodGet, Path: "/credentials", Summary: "Get the oldest key within the caller's roles",
	}, h.credentials)
	httpapi.Handle(admin, httpapi.Route{
		ID: "listKeys", Method: http.MethodGet, Path: "/keys", Summary: "List the access keys",
	}, h.listKeys)
	httpapi.Handle(admin, httpapi.Route{
		ID: "addKey", Method: http.MethodPost, Path: "/keys", Summary: "Add an access key", Status: http.StatusCreated,
	}, h.addKey)
	httpapi.Handle(admin, httpapi.Route{
		ID: "revokeKey", Method: http.MethodDelete, Path: "/keys/{key}", Summary: "Revoke an access key",
	}, h.revokeKey)
}

func (h *handlers) credentials(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[Credentials], error) {
	key, err := h.service.Credentials(ctx, identity.CallerFrom(ctx))
	if err != nil {
		return nil, err
	}
	return httpapi.Answer(credentialsOf(ctx, key)), nil
}

func (h *handlers) listKeys(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[httpapi.List[Key]], error) {
	keys, err := h.service.Keys(ctx, identity.CallerFrom(ctx).Tenant)
	return httpapi.ListOf(keys, func(key *identity.Key) Key {
		return Key{AccessKey: key.AccessKey, Roles: key.Roles, CreatedAt: key.CreatedAt.UnixMilli()}
	}), err
}

func (h *handlers) addKey(ctx context.Context, in *httpapi.JSON[*NewKey]) (*httpapi.JSON[Credentials], error) {
	var spec identity.NewKey
	if in.Body != nil {
		spec.Roles = in.Body.Roles
	}
	key, err := h.service.AddKey(ctx, identity.CallerFrom(ctx), spec)
	if err != nil {
		return nil, err
	}
	return httpapi.Answer(credentialsOf(ctx, key)), nil
}

func (h *handlers) revokeKey(ctx context.Context, in *keyPath) (*httpapi.None, error) {
	return nil, h.service.RevokeKey(ctx, identity.CallerFrom(ctx), in.AccessKey)
}
