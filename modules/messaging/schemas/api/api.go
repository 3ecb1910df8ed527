// Package api serves /api/registry, in the words of Confluent's Schema Registry API.
package api

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/gin-gonic/gin"

	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/schemas/format"
	"sluice/modules/platform/httpapi"
)

// Prefix begins the path of each of Confluent's routes.
const Prefix = "/api/registry/"

const (
	contentType = "application/vnd.schemaregistry.v1+json"
	// maxRequestBytes fits the largest schema with each character escaped.
	maxRequestBytes = 2*format.MaxSchemaBytes + 64<<10
)

// errorCodes are Confluent's. The first three digits are the status.
var errorCodes = map[string]int{
	schemas.CodeSubjectNotFound:   40401,
	schemas.CodeVersionNotFound:   40402,
	schemas.CodeSchemaNotFound:    40403,
	schemas.CodeSubjectDeleted:    40404,
	schemas.CodeSubjectNotDeleted: 40405,
	schemas.CodeVersionDeleted:    40406,
	schemas.CodeVersionNotDeleted: 40407,
	schemas.CodeNoSubjectMode:     40408,
	schemas.CodeInvalidSchema:     42201,
	schemas.CodeInvalidVersion:    42202,
	schemas.CodeInvalidMode:       42203,
	schemas.CodeNotPermitted:      42205,
	schemas.CodeReferenced:        42206,
	schemas.CodeInvalidSubject:    42208,
	schemas.CodeSchemaTooLarge:    42209,
}

type handlers struct{ Registry *schemas.Registry }

// Register adds the routes.
func Register(member *httpapi.Group, registry *schemas.Registry) {
	h := handlers{registry}
	g := member.Under("/registry", readAsJSON).WithErrorCodes(errorCodes)
	h.addSubjectRoutes(g)
	h.addSchemaRoutes(g)
	h.addConfigRoutes(g)
	httpapi.Handle(member, httpapi.Route{
		ID: "listSubjectSummaries", Method: http.MethodGet, Path: "/schemas", Summary: "List the registry's subjects with their versions and modes",
	}, h.overview)
}

// readAsJSON takes a body under any type, as Confluent's server does with several.
func readAsJSON(c *gin.Context) (context.Context, error) {
	c.Request.Header.Set("Content-Type", "application/json")
	return c.Request.Context(), nil
}

func (h handlers) view(ctx context.Context) schemas.View {
	return h.Registry.View(httpapi.Scope(ctx), nil)
}

type answer[T any] struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Body        T
}

func reply[T any](body T, err error) (*answer[T], error) { return &answer[T]{contentType, body}, err }

// pluck lists a value of each version, without repeats in a row. The list is never null.
func pluck[T comparable](versions []schemas.Version, value func(schemas.Version) T) []T {
	values := make([]T, len(versions))
	for i, version := range versions {
		values[i] = value(version)
	}
	return slices.Compact(values)
}

// Listing holds the parameters that Confluent's listings share.
type Listing struct {
	Deleted     bool `query:"deleted" doc:"Include what is deleted, but not permanently."`
	DeletedOnly bool `query:"deletedOnly"`
	Offset      int  `query:"offset"`
	Limit       int  `query:"limit"`
}

func (l Listing) filter(versions []schemas.Version) []schemas.Version {
	return slices.DeleteFunc(versions, func(v schemas.Version) bool { return v.Deleted != l.DeletedOnly && (l.DeletedOnly || !l.Deleted) })
}

func page[T any](l Listing, items []T) []T {
	items = items[min(max(l.Offset, 0), len(items)):]
	if l.Limit > 0 {
		return items[:min(l.Limit, len(items))]
	}
	return items
}

// Section is the registry's part of a tenant's export: its modes, and then every version.
func Section(registry *schemas.Registry) httpapi.Section {
	h := handlers{registry}
	return httpapi.Section{Name: "schemas", Records: func(ctx context.Context, emit func(any) error) error {
		modes, err := h.view(ctx).Modes(ctx)
		if err != nil {
			return err
		}
		for _, subject := range slices.Sorted(maps.Keys(modes)) {
			if err := emit(map[string]any{"subject": subject, "compatibility": modes[subject]}); err != nil {
				return err
			}
		}
		versions, err := h.view(ctx).AllVersions(ctx, nil)
		if err != nil {
			return err
		}
		for _, version := range versions {
			described, err := h.describe(ctx, version)
			if err == nil {
				err = emit(described)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}
