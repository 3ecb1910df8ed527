package schemas

import (
	"context"

	"sluice/modules/messaging/schemas/format"
	"sluice/modules/messaging/schemas/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

// Derive works out what follows from the text of each of a tenant's schemas, for those that were imported with nothing else.
func (r *Registry) Derive(ctx context.Context, scope *postgres.Scope) error {
	var ids []int32
	err := scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		ids, err = db.New(tx).SchemaLinkAll(ctx)
		return err
	})
	for i := 0; i < len(ids) && err == nil; i++ {
		err = r.View(scope, nil).derive(ctx, ids[i])
	}
	return err
}

func (v View) derive(ctx context.Context, id int32) error {
	source, err := v.Source(ctx, id)
	if err != nil {
		return err
	} else if len(source.referenceIDs) != len(source.References) {
		return invalidSchema("schema %d refers to a version that is not there", id)
	}
	parsed, err := v.schema(ctx, id)
	if fault.Is(err, fault.Unavailable) {
		return err
	} else if err != nil {
		return invalidSchema("schema %d: %v", id, err)
	}
	return v.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		return db.New(tx).SchemaSetDerived(ctx, db.SchemaSetDerivedParams{ID: id, HasPii: parsed.HasPII(), Fingerprint: source.fingerprintBy(format.TextFingerprint)})
	})
}
