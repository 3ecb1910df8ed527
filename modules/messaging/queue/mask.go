package queue

import (
	"context"
	"maps"
	"slices"
	"strings"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/postgres"
)

// TagPipeline joins a queue to the pipeline, with one of two values.
const (
	TagPipeline = ownTagPrefix + "pipeline"
	PipelineIn  = "in"
	PipelineOut = "out"
)

// A message's lineage says what in it is personal data, under these keys with empty values.
const (
	maskPrefix       = ownTagPrefix + "mask:"
	maskContacts     = maskPrefix + "contacts"
	maskSchemaPrefix = maskPrefix + "schema:" // and a subject
)

// Masks say what of a message only a pii-viewer may see.
type Masks struct {
	Contacts bool     // it is a post or a card
	Subjects []string // whose marked fields it may have
}

// MasksOf returns the masks of the queue's tags, and of every queue that the message has been in.
func (t Traits) MasksOf(message Message) (masks Masks) {
	for _, key := range slices.Sorted(maps.Keys(withMasks(message.Lineage.Values(), t.Tags))) {
		if subject, ok := strings.CutPrefix(key, maskSchemaPrefix); ok {
			masks.Subjects = append(masks.Subjects, subject)
		}
		masks.Contacts = masks.Contacts || key == maskContacts
	}
	return masks
}

// withMasks adds to a lineage the masks of a queue's tags, and that of the subject that checked the message.
func withMasks(lineage, tags map[string]string) map[string]string {
	for _, subject := range []string{lineage[TagSchema], tags[TagSchema]} {
		if subject != "" {
			lineage[maskSchemaPrefix+subject] = ""
		}
	}
	if tags[TagPipeline] != "" {
		lineage[maskContacts] = ""
	}
	return lineage
}

// headersOf leaves out all that Sluice has noted in a lineage.
func headersOf(stored lineage.Lineage) lineage.Lineage {
	values := stored.Values()
	maps.DeleteFunc(values, func(key, _ string) bool { return strings.HasPrefix(key, ownTagPrefix) })
	return lineage.New(values)
}

// exports reports whether the queue's messages go where their masks do not: into the pipeline, to a push target, or to another account.
func (q *queue) exports() bool {
	return q.tags[TagPipeline] == PipelineIn || q.tags[TagPush] != "" || len(q.guests()) > 0
}

func (q *queue) guests() []string { return q.policy.Guests(q.Account, ActionReceive.name) }

func (r *rights) needPII(act Action, q *queue) error {
	if r.Roles.Has(identity.RolePIIViewer) {
		return nil
	}
	return r.refuse(act, q.arn, i18n.T("это открыло бы личные данные, поэтому нужна роль %s",
		"this would disclose personal data, so it needs the role %s").With(identity.RolePIIViewer))
}

// needPIIIfHeld is needPII for a queue that holds personal data, or may come to. Its own pipeline tag counts if withPosts.
func (r *rights) needPIIIfHeld(ctx context.Context, tx *postgres.Tx, act Action, q *queue, withPosts bool) error {
	refusal := r.needPII(act, q)
	if refusal == nil {
		return nil
	}
	if held, err := db.New(tx).QueueMayHoldPersonalData(ctx, q.ID, withPosts); err != nil || !held {
		return err
	}
	return refusal
}

// checkDisclosure refuses a change to a queue that would unmask or export personal data.
func (r *rights) checkDisclosure(ctx context.Context, tx *postgres.Tx, act Action, before, after *queue) error {
	if err := r.checkPush(act, before, after); err != nil {
		return err
	}
	changed := func(tag string) bool { return before.tags[tag] != after.tags[tag] }
	newGuest := func(guest string) bool { return !slices.Contains(before.guests(), guest) }
	switch {
	case changed(TagSchema) && before.tags[TagSchema] != "",
		changed(TagPipeline) && (before.tags[TagPipeline] != "" || after.tags[TagPipeline] == PipelineOut):
		return r.needPII(act, after)
	case slices.ContainsFunc(after.guests(), newGuest):
		return r.needPIIIfHeld(ctx, tx, act, after, true)
	case changed(TagPipeline) && after.tags[TagPipeline] == PipelineIn:
		return r.needPIIIfHeld(ctx, tx, act, after, false)
	}
	return nil
}

// checkRoute is for an action that has one queue's messages go to another.
func (r *rights) checkRoute(ctx context.Context, tx *postgres.Tx, act Action, from, to *queue) error {
	if err := r.checkCaller(act, to.Ref); err != nil || !to.exports() {
		return err
	}
	return r.needPIIIfHeld(ctx, tx, act, from, true)
}

// checkArrival is checkRoute for one message: a queue that exports takes none that is masked beyond its own tags.
func (r *rights) checkArrival(lineage map[string]string, to *queue) error {
	own := withMasks(map[string]string{}, to.tags)
	for key := range lineage {
		if _, covered := own[key]; !covered && strings.HasPrefix(key, maskPrefix) && to.exports() {
			return r.needPII(ActionStartMove, to)
		}
	}
	return nil
}
