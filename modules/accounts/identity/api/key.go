package api

import (
	"context"
	"net/http"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/httpapi"
)

// Key is an access key without its secret.
type Key struct {
	AccessKey  string          `json:"accessKey"`
	Name       string          `json:"name"`
	ARN        string          `json:"arn" doc:"Names the key in policies."`
	Roles      []string        `json:"roles"`
	Scope      *identity.Scope `json:"scope,omitempty" doc:"Absent if the key reaches every queue."`
	CreatedAt  int64           `json:"createdAt"`
	ExpiresAt  *int64          `json:"expiresAt,omitempty"`
	LastUsedAt *int64          `json:"lastUsedAt,omitempty" doc:"Absent until the key is used; a few seconds behind."`
}

func describeKey(key *identity.Key) Key {
	return Key{
		AccessKey: key.AccessKey, Name: key.Name, ARN: key.Caller().ARN(), Roles: key.Roles, Scope: key.Scope, CreatedAt: key.CreatedAt.UnixMilli(),
		ExpiresAt: convert(key.ExpiresAt, time.Time.UnixMilli), LastUsedAt: convert(key.LastUsedAt, time.Time.UnixMilli),
	}
}

// convert leaves an absent value absent.
func convert[From, To any](value *From, to func(From) To) *To {
	if value == nil {
		return nil
	}
	return new(to(*value))
}

// Credentials is all that an SQS client needs.
type Credentials struct {
	Key

	SecretKey string `json:"secretKey"`
	AccountID string `json:"accountId"`
	Endpoint  string `json:"endpoint"`
}

func credentialsOf(ctx context.Context, key *identity.Key) Credentials {
	return Credentials{Key: describeKey(key), SecretKey: key.Secret, AccountID: key.Tenant.AccountID, Endpoint: httpapi.RequestFrom(ctx).BaseURL}
}

// NewKey asks for a random key.
type NewKey struct {
	Name      string          `json:"name,omitempty" doc:"Ends the key's ARN. Keys may share one."`
	Roles     []string        `json:"roles,omitempty" doc:"None by default, which is enough for SQS."`
	Scope     *identity.Scope `json:"scope,omitempty" doc:"Narrows a key without roles to some actions on some queues."`
	ExpiresAt *int64          `json:"expiresAt,omitempty" doc:"Epoch milliseconds; never by default."`
}

type keyPath struct {
	AccessKey string `path:"key"`
}

func (h *handlers) addKeyRoutes(admin *httpapi.Group) {
	httpapi.Handle(admin, httpapi.Route{
		ID: "getCredentials", Method: http.MethodGet, Path: "/credentials", Summary: "Get the oldest unscoped key within the caller's roles",
	}, h.credentials)
	httpapi.Handle(admin, httpapi.Route{
		ID: "listKeys", Method: http.MethodGet, Path: "/keys", Summary: "List the access keys",
	}, h.listKeys)
	httpapi.Handle(admin, httpapi.Route{
		ID: "addKey", Method: http.MethodPost, Path: "/keys", Summary: "Add an access key", Status: http.StatusCreated, Strict: true,
	}, h.addKey)
	httpapi.HandleBased(admin, httpapi.Route{
		ID: "revokeKey", Method: http.MethodDelete, Path: "/keys/{key}", Summary: "Revoke an access key",
	}, h.revokeKey, func(ctx context.Context, in *keyPath) (*Key, error) {
		keys, err := httpapi.BodyOf(h.listKeys(ctx, nil))
		return httpapi.Find(keys.Items, func(key Key) bool { return key.AccessKey == in.AccessKey }), err
	})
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
	return httpapi.ListOf(keys, describeKey), err
}

func (h *handlers) addKey(ctx context.Context, in *httpapi.JSON[*NewKey]) (*httpapi.JSON[Credentials], error) {
	var spec identity.NewKey
	if body := in.Body; body != nil {
		spec = identity.NewKey{Name: body.Name, Roles: body.Roles, Scope: body.Scope, ExpiresAt: convert(body.ExpiresAt, time.UnixMilli)}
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
