package schemas

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/schemas/format"
	"sluice/modules/messaging/schemas/internal/db"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

const (
	maxVersions       = 20_000 // in a tenant
	maxSubjectHistory = 1000
)

var errFull = fault.New(fault.Invalid, CodeNotPermitted,
	"A registry holds %d versions, and a subject %d; delete some permanently.", maxVersions, maxSubjectHistory)

// Register adds a version to a subject, if its mode allows it. A schema that the subject already has adds nothing.
// Only a pii-viewer may add one that lacks a PII mark of the one before it.
func (r *Registry) Register(ctx context.Context, caller *identity.Caller, subject string, source Source) (added Version, err error) {
	if err := checkSubject(subject); err != nil {
		return added, err
	}
	err = r.write(ctx, caller, func(ctx context.Context, v View, q *db.Queries) error {
		c, id, history, err := v.locate(ctx, subject, source)
		if err != nil {
			return err
		}
		var found bool
		if added, found = using(Live(history), id); found {
			return nil
		}
		if !caller.Roles.Has(identity.RolePIIViewer) {
			if err := v.checkMarksKept(ctx, c, history); err != nil {
				return err
			}
		}
		if reason, err := v.conflict(ctx, subject, c, Live(history)); err != nil {
			return err
		} else if reason != "" {
			return fault.New(fault.Conflict, CodeIncompatible, "%s", reason)
		}
		if count, err := q.SchemaCount(ctx); err != nil {
			return err
		} else if count >= maxVersions || len(history) >= maxSubjectHistory {
			return errFull
		}

		added = Version{Subject: subject, Number: 1, SchemaID: id, Type: c.Type, HasPII: c.parsed.HasPII()}
		if len(history) > 0 {
			added.Number += history[len(history)-1].Number
		}
		if id == 0 {
			added.SchemaID, err = q.SchemaInsert(ctx, db.SchemaInsertParams{
				Type: string(c.Type), Text: c.Text, Refs: c.encodedReferences(), ReferenceIds: c.referenceIDs, HasPii: added.HasPII, Fingerprint: c.fingerprint,
			})
			if err != nil {
				return err
			}
		}
		v.audit("schema.register", subject, map[string]any{"version": added.Number, "id": added.SchemaID, "type": added.Type})
		return q.VersionInsert(ctx, db.VersionInsertParams{Subject: subject, Version: added.Number, SchemaId: added.SchemaID})
	})
	return added, err
}

// checkMarksKept compares with the newest version, and with the deleted ones after it, whatever the mode.
func (v View) checkMarksKept(ctx context.Context, c candidate, history []Version) error {
	for _, version := range slices.Backward(history) {
		if version.HasPII {
			old, err := v.schema(ctx, version.SchemaID)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			err = v.Compute(ctx, func() error {
				if c.parsed.KeepsMarks(old) {
					return nil
				}
				return fault.Translated(fault.Forbidden, "forbidden", i18n.T(
					"В схеме нет метки pii, которая есть в версии %d; чтобы снять метку или убрать помеченное поле, нужна роль pii-viewer.",
					"The schema lacks a pii mark of version %d; dropping a mark, or a marked field, needs the role pii-viewer.").With(version.Number))
			})
			if err != nil {
				return err
			}
		}
		if !version.Deleted {
			break
		}
	}
	return nil
}

// locate parses a schema, and finds its id, if it has one, and the subject's history.
func (v View) locate(ctx context.Context, subject string, source Source) (c candidate, id int32, history []Version, err error) {
	if c, err = v.prepare(ctx, source); err == nil {
		id, err = v.storedID(ctx, subject, c)
	}
	if err == nil {
		history, err = v.history(ctx, subject)
	}
	return c, id, history, err
}

// using returns the last of the versions that has this schema.
func using(versions []Version, schemaID int32) (Version, bool) {
	for _, version := range slices.Backward(versions) {
		if version.SchemaID == schemaID {
			return version, true
		}
	}
	return Version{}, false
}

// Lookup returns the version under which a subject has a schema.
func (v View) Lookup(ctx context.Context, subject string, source Source, withDeleted bool) (Version, error) {
	_, id, versions, err := v.locate(ctx, subject, source)
	if !withDeleted {
		versions = Live(versions)
	}
	version, found := using(versions, id)
	switch {
	case err != nil || found:
		return version, err
	case len(versions) == 0:
		return version, noSubject(subject)
	}
	return version, ErrNoSchema
}

// Check says why a schema could not be registered, or "" if it could. Given a number, it compares with that version alone.
func (v View) Check(ctx context.Context, subject string, source Source, number *int32) (reason string, err error) {
	c, id, history, err := v.locate(ctx, subject, source)
	if err != nil {
		return "", err
	}
	earlier := Live(history)
	_, registered := using(earlier, id)
	switch {
	case number == nil && registered:
		return "", nil
	case number == nil || (*number == Latest && len(earlier) == 0): // anything may come first
	default:
		version, err := pick(subject, history, *number, false)
		if err != nil {
			return "", err
		}
		earlier = []Version{version}
	}
	return v.conflict(ctx, subject, c, earlier)
}

func (v View) conflict(ctx context.Context, subject string, c candidate, earlier []Version) (reason string, err error) {
	mode, _, err := v.Mode(ctx, subject)
	if err != nil {
		return "", err
	}
	for _, version := range slices.Backward(format.Against(mode, earlier)) {
		old, err := v.schema(ctx, version.SchemaID)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return "", err
		}
		err = v.Compute(ctx, func() error {
			if cause := mode.Check(old, c.parsed); cause != nil {
				reason = fmt.Sprintf("The schema is incompatible with version %d of subject '%s' under %s: %v.", version.Number, subject, mode, cause)
			}
			return nil
		})
		if err != nil || reason != "" {
			return reason, err
		}
	}
	return "", nil
}
