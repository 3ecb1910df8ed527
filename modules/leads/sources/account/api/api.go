// Package api serves Telegram accounts under /api.
package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/sources/account"
	"sluice/modules/platform/httpapi"
)

type handlers struct{ service *account.Service }

// TelegramAccounts are a tenant's accounts.
type TelegramAccounts struct {
	Items    []account.TelegramAccount `json:"items"`
	HasAPIID bool                      `json:"hasApiId" doc:"The operator has given an api_id, so a sign-in needs none."`
}

// TelegramListing says which list is wanted.
type TelegramListing struct {
	Forum string `json:"forum,omitempty" doc:"A forum's ref, for its topics."`
}

// Register adds the routes to the group of a tenant's admins. Those that call Telegram span
// several transactions, and are POSTs, so that a read-only admin is refused.
func Register(admin *httpapi.Group, service *account.Service) {
	h, g := handlers{service}, admin.Under("/telegram/accounts", nil)
	httpapi.Handle(g, httpapi.Route{ID: "listTelegramAccounts", Method: http.MethodGet, Summary: "List the Telegram accounts"}, h.list)
	httpapi.Handle(g, httpapi.Route{
		ID: "startTelegramSignIn", Method: http.MethodPost, Summary: "Start to sign in to Telegram, by QR code or phone", Strict: true, Repeat: httpapi.RepeatUnderLease,
	}, h.start)
	httpapi.Handle(g, httpapi.Route{
		ID: "continueTelegramSignIn", Method: http.MethodPost, Path: "/{id}/sign-in", Summary: "Give the code or the password, or ask whether the QR code was scanned",
		Strict: true, Repeat: httpapi.RepeatUnderLease, Secret: "password",
	}, h.next)
	httpapi.Handle(g, httpapi.Route{
		ID: "listTelegramDialogs", Method: http.MethodPost, Path: "/{id}/list-dialogs", Summary: "Ask Telegram for the account's chats, or a forum's topics", Repeat: httpapi.RepeatHarmless,
	}, h.dialogs)
	httpapi.Handle(g, httpapi.Route{
		ID: "tickTelegramDialogs", Method: http.MethodPatch, Path: "/{id}/dialogs", Summary: "Tick and untick the dialogs to read", Strict: true, MaxBodyBytes: 1 << 20,
	}, h.tick)
	httpapi.Handle(g, httpapi.Route{
		ID: "signOutOfTelegram", Method: http.MethodDelete, Path: "/{id}", Summary: "End the login at Telegram, and forget it", Repeat: httpapi.RepeatUnderLease,
	}, h.signOut)
}

// Section is the accounts' part of a tenant's export. It holds no login.
func Section(service *account.Service) httpapi.Section {
	return httpapi.ListSection("telegram_accounts", service.List)
}

func (h handlers) list(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[TelegramAccounts], error) {
	items, err := h.service.List(ctx, httpapi.Scope(ctx))
	for i := range items {
		items[i] = identity.Shown(ctx, items[i])
	}
	return httpapi.Answer(TelegramAccounts{Items: items, HasAPIID: h.service.HasAPIID()}), err
}

func (h handlers) start(ctx context.Context, in *struct{ Body account.NewTelegramLogin }) (*httpapi.JSON[account.TelegramSignIn], error) {
	signIn, err := h.service.Start(ctx, identity.CallerFrom(ctx), in.Body)
	return httpapi.Answer(identity.Shown(ctx, signIn)), err
}

func (h handlers) next(ctx context.Context, in *httpapi.Change[account.TelegramAnswer]) (*httpapi.JSON[account.TelegramSignIn], error) {
	signIn, err := h.service.Continue(ctx, identity.CallerFrom(ctx), in.ID, in.Body)
	return httpapi.Answer(identity.Shown(ctx, signIn)), err
}

// dialogs needs pii-viewer, since the list names everybody whom the user writes to.
func (h handlers) dialogs(ctx context.Context, in *httpapi.Change[TelegramListing]) (*httpapi.JSON[account.TelegramDialogs], error) {
	if err := identity.NeedPII(ctx); err != nil {
		return nil, err
	}
	return httpapi.Result(h.service.Dialogs(ctx, identity.CallerFrom(ctx), in.ID, in.Body.Forum))
}

func (h handlers) tick(ctx context.Context, in *httpapi.Change[account.TelegramTicks]) (*httpapi.JSON[account.TelegramAccount], error) {
	ticked, err := h.service.Tick(ctx, identity.CallerFrom(ctx), in.ID, in.Body)
	return httpapi.Answer(identity.Shown(ctx, ticked)), err
}

func (h handlers) signOut(ctx context.Context, in *struct {
	ID    string `path:"id"`
	Force bool   `query:"force" doc:"Forget the login even if Telegram cannot be told."`
},
) (*httpapi.JSON[httpapi.Done], error) {
	return httpapi.OK(h.service.SignOut(ctx, identity.CallerFrom(ctx), in.ID, in.Force))
}
