package schemas

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/maypok86/otter/v2"

	"sluice/modules/messaging/schemas/format"
	"sluice/modules/messaging/schemas/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
)

// maxReferences counts the references of references too.
const maxReferences = 100

var errTooManyReferences = invalidSchema("it refers to over %d other schemas", maxReferences)

// Reference gives a name to another subject's version, for a schema to use.
type Reference struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Version int32  `json:"version"`
}

// Source is a schema as it is registered.
type Source struct {
	Type       format.Type
	Text       string
	References []Reference

	referenceIDs []int32
}

// Source returns the schema with this id.
func (v View) Source(ctx context.Context, id int32) (Source, error) {
	row, err := query(ctx, v, func(ctx context.Context, q *db.Queries) (db.TenantSchema, error) { return q.SchemaGet(ctx, id) })
	if err != nil {
		return Source{}, dbutil.OrAbsent(err, ErrNoSchema)
	}
	source := Source{Type: format.Type(row.Type), Text: row.Text, referenceIDs: row.ReferenceIds}
	err = json.Unmarshal(row.References, &source.References)
	return source, err
}

// Referrers returns the ids of the schemas in use that refer to a version.
func (v View) Referrers(ctx context.Context, version Version) ([]int32, error) {
	return query(ctx, v, func(ctx context.Context, q *db.Queries) ([]int32, error) {
		return q.SchemaListReferrers(ctx, version.Subject, version.Number)
	})
}

// schema returns the parsed schema with this id.
func (v View) schema(ctx context.Context, id int32) (parsed *format.Schema, err error) {
	key := schemaKey{v.scope.ID(), id}
	if parsed, ok := v.registry.parsed.GetIfPresent(key); ok {
		return parsed, nil
	}
	source, err := v.Source(ctx, id)
	if err != nil {
		return nil, err
	}
	references, err := v.gather(ctx, source, map[referenceKey]bool{})
	if err != nil {
		return nil, err
	}
	// Callers share only the parsing: one that waited for another's query could hold the connection that it needs.
	err = v.Compute(ctx, func() (err error) {
		parsed, err = v.registry.parsed.Get(ctx, key, otter.LoaderFunc[schemaKey, *format.Schema](func(context.Context, schemaKey) (*format.Schema, error) {
			return format.Load(source.Type, source.Text, references...)
		}))
		return err
	})
	return parsed, err
}

type referenceKey struct {
	name string
	id   int32
}

// gather returns all that a schema refers to, each after what it needs itself.
func (v View) gather(ctx context.Context, source Source, seen map[referenceKey]bool) (all []format.Reference, err error) {
	for i, id := range source.referenceIDs {
		key := referenceKey{source.References[i].Name, id}
		if seen[key] {
			continue
		}
		if seen[key] = true; len(seen) > maxReferences {
			return nil, errTooManyReferences
		}
		referred, err := v.Source(ctx, id)
		if err != nil {
			return nil, err
		}
		needed, err := v.gather(ctx, referred, seen)
		if err != nil {
			return nil, err
		}
		all = append(append(all, needed...), format.Reference{Name: key.name, Text: referred.Text})
	}
	return all, nil
}

// candidate is a valid schema that may not be stored yet.
type candidate struct {
	Source

	parsed      *format.Schema
	fingerprint []byte
}

// prepare resolves a schema's references and parses it.
func (v View) prepare(ctx context.Context, source Source) (candidate, error) {
	if len(source.References) > maxReferences {
		return candidate{}, errTooManyReferences
	}
	c := candidate{Source: Source{Type: source.Type, References: []Reference{}, referenceIDs: []int32{}}}
	for _, reference := range source.References {
		version, err := v.Version(ctx, reference.Subject, reference.Version, false)
		switch {
		case fault.Is(err, fault.NotFound):
			return c, invalidSchema("the reference %.100q names version %d of subject '%.255s', which does not exist", reference.Name, reference.Version, reference.Subject)
		case err != nil:
			return c, err
		case version.Type != source.Type || reference.Name == "":
			return c, invalidSchema("the reference to subject '%s' needs a name, and a schema of the same type", reference.Subject)
		}
		reference.Version = version.Number
		c.References, c.referenceIDs = append(c.References, reference), append(c.referenceIDs, version.SchemaID)
	}
	references, err := v.gather(ctx, c.Source, map[referenceKey]bool{})
	if err != nil {
		return c, err
	}
	err = v.Compute(ctx, func() (err error) {
		if c.parsed, err = format.Parse(source.Type, source.Text, references...); errors.Is(err, format.ErrTooLarge) {
			return fault.New(fault.TooLarge, CodeSchemaTooLarge, "Invalid schema: %v.", err)
		} else if err != nil {
			return invalidSchema("%v", err)
		}
		return nil
	})
	if err != nil {
		return c, err
	}
	c.Text = c.parsed.Text
	c.fingerprint = c.fingerprintBy(format.Fingerprint)
	return c, nil
}

func (s Source) fingerprintBy(ofText func(format.Type, string) [sha256.Size]byte) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x %s %v", ofText(s.Type, s.Text), s.encodedReferences(), s.referenceIDs))
	return sum[:]
}

func (s Source) encodedReferences() string {
	encoded, _ := json.Marshal(s.References) // strings and numbers always encode
	return string(encoded)
}

// storedID returns the id that the candidate already has, or 0. A schema that is stored under its text's
// fingerprint is found by that text and, in its own subjects, by any other spelling.
func (v View) storedID(ctx context.Context, subject string, c candidate) (int32, error) {
	if id, err := v.findID(ctx, c.fingerprintBy(format.TextFingerprint)); id != 0 || err != nil || c.Type != format.Avro {
		return id, err
	}
	ids, err := query(ctx, v, func(ctx context.Context, q *db.Queries) ([]int32, error) { return q.SchemaListByText(ctx, subject) })
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if stored, err := v.Source(ctx, id); err != nil || bytes.Equal(stored.fingerprintBy(format.Fingerprint), c.fingerprint) {
			return id, err
		}
	}
	return v.findID(ctx, c.fingerprint)
}

func (v View) findID(ctx context.Context, fingerprint []byte) (int32, error) {
	ids, err := query(ctx, v, func(ctx context.Context, q *db.Queries) ([]int32, error) { return q.SchemaFind(ctx, fingerprint) })
	if len(ids) == 0 {
		return 0, err
	}
	return ids[0], nil
}
