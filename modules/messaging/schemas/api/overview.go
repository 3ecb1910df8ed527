package api

import (
	"context"

	"sluice/modules/messaging/schemas"
	"sluice/modules/messaging/schemas/format"
	"sluice/modules/platform/httpapi"
)

// RegistryOverview is the whole registry but the schemas' texts, which Confluent's API gives only piece by piece.
type RegistryOverview struct {
	Mode  format.Mode      `json:"mode"`
	Items []SubjectSummary `json:"items"`
}

// SubjectSummary is a subject that has a version which is not deleted.
type SubjectSummary struct {
	Name     string           `json:"name"`
	Mode     format.Mode      `json:"mode" doc:"Empty if it follows the registry's."`
	Versions []VersionSummary `json:"versions" doc:"Oldest first."`
}

// VersionSummary is a version without its schema.
type VersionSummary struct {
	Version   int32       `json:"version"`
	ID        int32       `json:"id"`
	Type      format.Type `json:"type"`
	HasPII    bool        `json:"hasPii"`
	CreatedAt int64       `json:"createdAt"`
}

func (h handlers) overview(ctx context.Context, _ *httpapi.None) (*httpapi.JSON[RegistryOverview], error) {
	modes, err := h.view(ctx).Modes(ctx)
	if err != nil {
		return nil, err
	}
	versions, err := h.view(ctx).AllVersions(ctx, nil)
	items := []SubjectSummary{}
	for _, v := range schemas.Live(versions) {
		if len(items) == 0 || items[len(items)-1].Name != v.Subject {
			items = append(items, SubjectSummary{Name: v.Subject, Mode: modes[v.Subject]})
		}
		last := &items[len(items)-1]
		last.Versions = append(last.Versions, VersionSummary{v.Number, v.SchemaID, v.Type, v.HasPII, v.CreatedAt.UnixMilli()})
	}
	return httpapi.Answer(RegistryOverview{Mode: modes[schemas.Global], Items: items}), err
}

// summary is what a write to a subject may be based on. It is nil if the subject has no version.
func (h handlers) summary(ctx context.Context, subject string) (*SubjectSummary, error) {
	all, err := httpapi.BodyOf(h.overview(ctx, nil))
	return httpapi.Find(all.Items, func(item SubjectSummary) bool { return item.Name == subject }), err
}
