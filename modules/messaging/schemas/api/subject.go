package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/schemas/format"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
)

var errNotKept = fault.New(fault.Invalid, schemas.CodeNotPermitted, "This registry chooses ids and versions itself, and keeps no metadata or rules.")

// NewSchema is a schema to register, look up or check.
type NewSchema struct {
	Schema     string              `json:"schema"`
	SchemaType format.Type         `json:"schemaType,omitempty" doc:"AVRO, the default, or JSON."`
	References []schemas.Reference `json:"references,omitempty"`

	ID       int            `json:"id,omitempty" hidden:"true"`
	Metadata map[string]any `json:"metadata,omitempty" hidden:"true"`
	RuleSet  map[string]any `json:"ruleSet,omitempty" hidden:"true"`
}

func (n NewSchema) source() schemas.Source {
	return schemas.Source{Type: cmp.Or(n.SchemaType, format.Avro), Text: n.Schema, References: n.References}
}

// SchemaVersion is a version of a subject, with its schema.
type SchemaVersion struct {
	Subject string `json:"subject"`
	Version int32  `json:"version"`
	ID      int32  `json:"id"`
	Deleted bool   `json:"deleted,omitempty"`
	StoredSchema
}

// Compatibility is the verdict on a schema.
type Compatibility struct {
	IsCompatible bool     `json:"is_compatible"`
	Messages     []string `json:"messages,omitempty"`
}

type schemaInput struct {
	Subject string `path:"subject"`
	Deleted bool   `query:"deleted"`
	Body    NewSchema
}

type versionInput struct {
	Subject string `path:"subject"`
	Version string `path:"version" doc:"A number, or latest."`
	Deleted bool   `query:"deleted"`
}

func (h handlers) addSubjectRoutes(g *httpapi.Group) {
	const subject, version = "/subjects/{subject}", "/subjects/{subject}/versions/{version}"
	// Clients write null for what they leave out, which the body's schema would refuse.
	post := func(id, path, summary string) httpapi.Route {
		return httpapi.Route{ID: id, Method: http.MethodPost, Path: path, Summary: summary, MaxBodyBytes: maxRequestBytes, ChecksBody: true}
	}
	ask := func(id, path, summary string) httpapi.Route {
		route := post(id, path, summary)
		route.Repeat, route.ChangesNothing = httpapi.RepeatHarmless, true
		return route
	}
	httpapi.Handle(g, get("listSubjects", "/subjects", "List subjects"), h.listSubjects)
	httpapi.Handle(g, get("listVersions", subject+"/versions", "List a subject's versions"), h.listVersions)
	httpapi.Handle(g, get("getVersion", version, "Get a version"), h.getVersion)
	httpapi.Handle(g, get("getVersionText", version+"/schema", "Get a version's bare schema"), h.getVersionText)
	httpapi.Handle(g, get("listReferrers", version+"/referencedby", "List the ids of the schemas that refer to a version"), h.listReferrers)
	httpapi.HandleBased(g, post("registerSchema", subject+"/versions", "Register a version"), h.register,
		func(ctx context.Context, in *schemaInput) (*SubjectSummary, error) { return h.summary(ctx, in.Subject) })
	httpapi.Handle(g, ask("lookUpSchema", subject, "Find a schema among a subject's versions"), h.lookUp)
	httpapi.Handle(g, ask("checkSchema", "/compatibility"+subject+"/versions", "Check a schema as registering would"), h.check)
	httpapi.Handle(g, ask("checkSchemaAgainst", "/compatibility"+version, "Check a schema against one version"), h.checkAgainst)
	httpapi.HandleBased(g, httpapi.Route{ID: "deleteSubject", Method: http.MethodDelete, Path: subject, Summary: "Delete a subject"}, h.deleteSubject,
		func(ctx context.Context, in *subjectDeletion) (*SubjectSummary, error) {
			return h.summary(ctx, in.Subject)
		})
	httpapi.HandleBased(g, httpapi.Route{ID: "deleteVersion", Method: http.MethodDelete, Path: version, Summary: "Delete a version"}, h.deleteVersion,
		func(ctx context.Context, in *versionDeletion) (*SubjectSummary, error) {
			return h.summary(ctx, in.Subject)
		})
}

func get(id, path, summary string) httpapi.Route {
	return httpapi.Route{ID: id, Method: http.MethodGet, Path: path, Summary: summary}
}

func subjectOf(v schemas.Version) string { return v.Subject }

func (h handlers) withPrefix(ctx context.Context, prefix string) ([]schemas.Version, error) {
	prefix = strings.TrimPrefix(prefix, ":*:") // Java's client asks for every context
	versions, err := h.view(ctx).AllVersions(ctx, nil)
	return slices.DeleteFunc(versions, func(v schemas.Version) bool { return !strings.HasPrefix(v.Subject, prefix) }), err
}

func (h handlers) listSubjects(ctx context.Context, in *struct {
	Listing
	Prefix string `query:"subjectPrefix"`
},
) (*answer[[]string], error) {
	versions, err := h.withPrefix(ctx, in.Prefix)
	live := pluck(schemas.Live(versions), subjectOf)
	subjects := slices.DeleteFunc(pluck(in.filter(versions), subjectOf), func(subject string) bool {
		_, alive := slices.BinarySearch(live, subject)
		return in.DeletedOnly && alive
	})
	return reply(page(in.Listing, subjects), err)
}

func (h handlers) listVersions(ctx context.Context, in *struct {
	Listing
	Subject string `path:"subject"`
},
) (*answer[[]int32], error) {
	versions, err := h.view(ctx).Versions(ctx, in.Subject, in.Deleted || in.DeletedOnly)
	return reply(page(in.Listing, pluck(in.filter(versions), func(v schemas.Version) int32 { return v.Number })), err)
}

func (h handlers) find(ctx context.Context, in *versionInput) (schemas.Version, error) {
	number, err := schemas.ParseVersion(in.Version)
	if err != nil {
		return schemas.Version{}, err
	}
	return h.view(ctx).Version(ctx, in.Subject, number, in.Deleted)
}

func (h handlers) describe(ctx context.Context, version schemas.Version) (SchemaVersion, error) {
	stored, err := h.stored(ctx, version.SchemaID)
	return SchemaVersion{Subject: version.Subject, Version: version.Number, ID: version.SchemaID, Deleted: version.Deleted, StoredSchema: stored}, err
}

func (h handlers) getVersion(ctx context.Context, in *versionInput) (*answer[SchemaVersion], error) {
	version, err := h.find(ctx, in)
	if err != nil {
		return nil, err
	}
	return reply(h.describe(ctx, version))
}

func (h handlers) getVersionText(ctx context.Context, in *versionInput) (*answer[[]byte], error) {
	found, err := h.getVersion(ctx, in)
	if err != nil {
		return nil, err
	}
	return reply([]byte(found.Body.Schema), nil)
}

func (h handlers) listReferrers(ctx context.Context, in *versionInput) (*answer[[]int32], error) {
	version, err := h.find(ctx, in)
	if err != nil {
		return nil, err
	}
	ids, err := h.view(ctx).Referrers(ctx, version)
	return reply(append([]int32{}, ids...), err)
}

func (h handlers) register(ctx context.Context, in *schemaInput) (*answer[SchemaVersion], error) {
	if in.Body.ID > 0 || len(in.Body.Metadata) > 0 || len(in.Body.RuleSet) > 0 {
		return nil, errNotKept
	}
	version, err := h.Registry.Register(ctx, identity.CallerFrom(ctx), in.Subject, in.Body.source())
	if err != nil {
		return nil, err
	}
	return reply(h.describe(ctx, version))
}

func (h handlers) lookUp(ctx context.Context, in *schemaInput) (*answer[SchemaVersion], error) {
	version, err := h.view(ctx).Lookup(ctx, in.Subject, in.Body.source(), in.Deleted)
	if err != nil {
		return nil, err
	}
	return reply(h.describe(ctx, version))
}

func verdict(reason string, err error) (*answer[Compatibility], error) {
	if reason == "" {
		return reply(Compatibility{IsCompatible: true}, err)
	}
	return reply(Compatibility{Messages: []string{reason}}, err)
}

func (h handlers) check(ctx context.Context, in *schemaInput) (*answer[Compatibility], error) {
	return verdict(h.view(ctx).Check(ctx, in.Subject, in.Body.source(), nil))
}

func (h handlers) checkAgainst(ctx context.Context, in *struct {
	Subject string `path:"subject"`
	Version string `path:"version"`
	Body    NewSchema
},
) (*answer[Compatibility], error) {
	number, err := schemas.ParseVersion(in.Version)
	if err != nil {
		return nil, err
	}
	return verdict(h.view(ctx).Check(ctx, in.Subject, in.Body.source(), &number))
}

type subjectDeletion struct {
	Subject   string `path:"subject"`
	Permanent bool   `query:"permanent"`
}

func (h handlers) deleteSubject(ctx context.Context, in *subjectDeletion) (*answer[[]int32], error) {
	return reply(h.Registry.Delete(ctx, identity.CallerFrom(ctx), schemas.Deletion{Subject: in.Subject, Permanent: in.Permanent}))
}

type versionDeletion struct {
	Subject   string `path:"subject"`
	Version   string `path:"version"`
	Permanent bool   `query:"permanent"`
}

func (h handlers) deleteVersion(ctx context.Context, in *versionDeletion) (*answer[int32], error) {
	number, err := schemas.ParseVersion(in.Version)
	if err != nil {
		return nil, err
	}
	deleted, err := h.Registry.Delete(ctx, identity.CallerFrom(ctx), schemas.Deletion{Subject: in.Subject, Number: &number, Permanent: in.Permanent})
	if err != nil {
		return nil, err
	}
	return reply(deleted[0], nil)
}
