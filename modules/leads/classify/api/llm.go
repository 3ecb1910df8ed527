package api

import (
	"context"
	"net/http"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/classify"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/httpapi"
)

const daysShown = 30

// LLM is a tenant's LLM and its use.
type LLM struct {
	classify.LLMStatus
	Usage []classify.DayUsage `json:"usage" doc:"The last 30 days with calls, newest first."`
}

func viewLLM(ctx context.Context, llm *classify.LLM, days int32) (view LLM, err error) {
	if view.LLMStatus, err = llm.Status(ctx, httpapi.Scope(ctx)); err == nil {
		view.Usage, err = llm.Usage(ctx, httpapi.Scope(ctx), days)
	}
	if !identity.SeesPII(ctx) { // the LLM's server may quote the post that it refused
		textparse.MaskContacts(nil, &view.LastError)
	}
	return view, err
}

func (c Config) addLLMRoutes(member, admin *httpapi.Group) {
	showAfter := func(ctx context.Context, err error) (*httpapi.JSON[LLM], error) {
		if err != nil {
			return nil, err
		}
		return httpapi.Result(viewLLM(ctx, c.LLM, daysShown))
	}
	httpapi.Handle(member, httpapi.Route{
		ID: "getLlm", Method: http.MethodGet, Path: "/llm", Summary: "Show the LLM's settings and usage",
	}, func(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[LLM], error) {
		return showAfter(ctx, nil)
	})
	httpapi.HandleBased(admin, httpapi.Route{
		ID: "setLlm", Method: http.MethodPut, Path: "/llm", Summary: "Set the LLM",
	}, func(ctx context.Context, in *struct{ Body classify.LLMChange }) (*httpapi.JSON[LLM], error) {
		if err := identity.NeedPII(ctx); err != nil {
			return nil, err
		}
		return showAfter(ctx, c.LLM.Set(ctx, httpapi.Scope(ctx), in.Body))
	}, func(ctx context.Context, _ *struct{ Body classify.LLMChange }) (LLM, error) {
		return viewLLM(ctx, c.LLM, 0)
	})
	httpapi.HandleBased(admin, httpapi.Route{
		ID: "removeLlm", Method: http.MethodDelete, Path: "/llm", Summary: "Remove the LLM and its key",
	}, func(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[LLM], error) {
		return showAfter(ctx, c.LLM.Remove(ctx, httpapi.Scope(ctx)))
	}, func(ctx context.Context, _ *httpapi.None) (LLM, error) {
		return viewLLM(ctx, c.LLM, 0)
	})
	httpapi.Handle(admin, httpapi.Route{
		ID: "testLlm", Method: http.MethodPost, Path: "/llm/test", Summary: "Have a sample post read, with the stored settings or with those in the body",
		Repeat: httpapi.RepeatUnderLease,
	}, func(ctx context.Context, in *struct{ Body *classify.LLMChange }) (*httpapi.JSON[classify.Trial], error) {
		return httpapi.Result(c.LLM.Try(ctx, httpapi.Scope(ctx), in.Body))
	})
}
