// Package api lists and exports the audit log: a tenant's for its admins, and any for the operator.
package api

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/audit"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/ingress"
)

// AuditEntry is one act, as its tenant sees it.
type AuditEntry struct {
	Seq         int64          `json:"seq" doc:"Counts from 1 in each tenant."`
	At          int64          `json:"at"`
	Method      string         `json:"method" doc:"password, accessKey, token, operator, command or server."`
	Actor       string         `json:"actor" doc:"The login, access key or e-mail address, if there is one."`
	Action      string         `json:"action" example:"queue.purge"`
	Target      string         `json:"target"`
	Details     map[string]any `json:"details"`
	OperationID string         `json:"operationId"`
	TraceID     string         `json:"traceId"`
	Hash        string         `json:"hash"`
}

// OperatorAuditEntry is one act, as the operator sees it.
type OperatorAuditEntry struct {
	Seq         int64           `json:"seq"`
	At          time.Time       `json:"at"`
	Method      string          `json:"method"`
	Actor       string          `json:"actor"`
	Action      string          `json:"action"`
	Target      string          `json:"target"`
	Details     json.RawMessage `json:"details"`
	OperationID string          `json:"operation_id"`
	TraceID     string          `json:"trace_id"`
	Hash        string          `json:"hash"`
}

// AuditPage is a part of a log, newest first.
type AuditPage[Entry any] struct {
	Items []Entry `json:"items"`
	Total int64   `json:"total"`
}

// Match is the part of a filter that both APIs spell alike.
type Match struct {
	Action string `query:"action" maxLength:"100" pattern:"^[a-z._]*$" doc:"Only actions that start with this, such as queue."`
	Actor  string `query:"actor" maxLength:"300" doc:"Only actors that contain this, in any case. An entry with none goes by its method."`
	Target string `query:"target" maxLength:"300" doc:"Only acts on objects whose name contains this, in any case."`
}

func (m Match) between(from, to time.Time) audit.Filter {
	return audit.Filter{ActionPrefix: m.Action, Actor: m.Actor, Target: m.Target, From: from, To: to}
}

// TenantFilter picks entries under /api.
type TenantFilter struct {
	Match

	From int64 `query:"from" minimum:"0" maximum:"253402214400000" doc:"Only entries at or after this time."`
	To   int64 `query:"to" minimum:"1" maximum:"253402214400000" doc:"Only entries before this time."`
}

func (f TenantFilter) filter() audit.Filter {
	if f.To == 0 {
		return f.between(time.UnixMilli(f.From), time.Time{})
	}
	return f.between(time.UnixMilli(f.From), time.UnixMilli(f.To))
}

// OperatorFilter picks entries under /admin.
type OperatorFilter struct {
	Match

	From time.Time `query:"from" doc:"Only entries at or after this time."`
	To   time.Time `query:"to" doc:"Only entries before this time."`
}

func (f OperatorFilter) filter() audit.Filter { return f.between(f.From, f.To) }

// Page picks a part of what a filter does.
type Page struct {
	httpapi.Paging

	Before int64 `query:"before" minimum:"0" doc:"Only entries whose seq is below this."`
}

func (p Page) of(filter audit.Filter) audit.Query {
	offset, limit := p.Clamped()
	return audit.Query{Filter: filter, Before: p.Before, Offset: offset, Limit: limit}
}

type tenantQuery struct {
	TenantFilter
	Page
}

type operatorQuery struct {
	OperatorFilter
	Page
}

// The inputs of the routes.
type (
	filtering interface{ filter() audit.Filter }
	paging    interface {
		filtering
		of(audit.Filter) audit.Query
	}
)

// Register adds the routes. operator is /admin itself.
func Register(routes httpapi.TenantRoutes, operator *httpapi.Group, log *audit.Log, cleaner *ingress.Cleaner) {
	add[tenantQuery, TenantFilter](routes.Admin.WithCleaner(cleaner), log, "Audit", "the tenant's administrative acts", httpapi.TenantID, forTenant)
	add[operatorQuery, OperatorFilter](routes.Operator.WithCleaner(cleaner), log, "TenantAudit", "a tenant's administrative acts", httpapi.TenantID, forOperator)
	add[operatorQuery, OperatorFilter](operator.WithCleaner(cleaner), log, "OperatorAudit", "the acts on tenants, and the master key's rotations",
		func(context.Context) uuid.UUID { return uuid.Nil }, forOperator)
}

var columns = []string{"seq", "at", "method", "actor", "action", "target", "details", "operationId", "traceId", "hash"}

// add adds one log's listing and its export.
func add[Query paging, Filter filtering, Entry any](
	group *httpapi.Group, log *audit.Log, id, holds string, owner func(context.Context) uuid.UUID, show func(audit.Entry) Entry,
) {
	httpapi.Handle(group, httpapi.Route{
		ID: "list" + id, Method: http.MethodGet, Path: "/audit", Summary: "List " + holds,
	}, func(ctx context.Context, in *Query) (*httpapi.JSON[AuditPage[Entry]], error) {
		entries, total, err := log.List(ctx, owner(ctx), (*in).of((*in).filter()))
		return httpapi.Answer(AuditPage[Entry]{Items: httpapi.ListOf(entries, show).Body.Items, Total: total}), err
	})
	httpapi.CSV(group, httpapi.Route{
		ID: "export" + id, Method: http.MethodGet, Path: "/audit/export.csv", Summary: "Export " + holds,
	}, "audit.csv", columns, func(ctx context.Context, in *Filter, emit func([]string) error) error {
		return log.Each(ctx, owner(ctx), (*in).filter(), func(e audit.Entry) error {
			return emit([]string{
				strconv.FormatInt(e.Seq, 10), e.At.UTC().Format(time.RFC3339Nano), e.Method, e.Actor, e.Action, e.Target,
				string(e.Details), e.OperationID, e.TraceID, hex.EncodeToString(e.Hash),
			})
		})
	})
}

// Section is the audit log's part of a tenant's export.
func Section(log *audit.Log) httpapi.Section {
	return httpapi.Section{Name: "audit", Records: func(ctx context.Context, emit func(any) error) error {
		return httpapi.EmitAll(log.All(ctx, httpapi.TenantID(ctx)), forOperator, emit)
	}}
}

func forTenant(e audit.Entry) AuditEntry {
	details := map[string]any{}
	_ = json.Unmarshal(e.Details, &details) // only objects are written; "sluice audit verify" reports anything else
	return AuditEntry{
		Seq: e.Seq, At: e.At.UnixMilli(), Method: e.Method, Actor: e.Actor, Action: e.Action, Target: e.Target,
		Details: details, OperationID: e.OperationID, TraceID: e.TraceID, Hash: hex.EncodeToString(e.Hash),
	}
}

func forOperator(e audit.Entry) OperatorAuditEntry {
	return OperatorAuditEntry{
		Seq: e.Seq, At: e.At.UTC(), Method: e.Method, Actor: e.Actor, Action: e.Action, Target: e.Target,
		Details: e.Details, OperationID: e.OperationID, TraceID: e.TraceID, Hash: hex.EncodeToString(e.Hash),
	}
}
