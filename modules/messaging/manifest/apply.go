package manifest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

const (
	attrRedrive  = "RedrivePolicy"
	attrFIFO     = "FifoQueue"
	attrModified = "LastModifiedTimestamp"
)

// Target is where files take effect.
type Target struct {
	Queues *queue.Service
	Topics *topic.Service
	Caller *identity.Caller
}

// Apply creates or updates what the file names, and deletes nothing. It returns a line for each change,
// such as "create queue orders". A dry run makes every check, and then rolls back.
func (t Target) Apply(ctx context.Context, f *File, dryRun bool) (changes []string, err error) {
	tx := t.Caller.Tenant.Scope.Begin(func(context.Context, *postgres.Tx) error { return nil })
	defer tx.Rollback(ctx)
	t.Caller = t.Caller.Through(tx.Scope).(*identity.Caller)
	a := &applier{Target: t, region: queue.RegionOf(f.Region)}

	// Every queue exists before any is named as a dead-letter queue.
	isNew := make([]bool, len(f.Queues))
	for i, q := range f.Queues {
		if isNew[i], err = a.createQueue(ctx, q); err != nil {
			return nil, q.blame("queue", err)
		}
	}
	for i, q := range f.Queues {
		if err := a.updateQueue(ctx, q, isNew[i]); err != nil {
			return nil, q.blame("queue", err)
		}
	}
	for _, described := range f.Topics {
		if err := a.applyTopic(ctx, described); err != nil {
			return nil, err
		}
	}
	if dryRun || len(a.changes) == 0 {
		return a.changes, nil
	}
	return a.changes, tx.Commit(ctx)
}

func (r Resource) blame(kind string, err error) error {
	if r.Line == 0 {
		return fmt.Errorf("%s %.100s: %w", kind, r.Name, err)
	}
	return fmt.Errorf("line %d: %s %.100s: %w", r.Line, kind, r.Name, err)
}

type applier struct {
	Target

	region  string
	changes []string
}

func (a *applier) queueRef(name string) queue.Ref {
	return queue.Ref{Account: a.Caller.Tenant.AccountID, Region: a.region, Name: name}
}

// withKind returns the attributes with the one that a FIFO name calls for.
func (r Resource) withKind(attribute string) map[string]string {
	all := map[string]string{}
	if strings.HasSuffix(r.Name, ".fifo") {
		all[attribute] = "true"
	}
	maps.Copy(all, r.Attributes)
	return all
}

func (a *applier) createQueue(ctx context.Context, q Queue) (created bool, err error) {
	if _, err := a.Queues.Summary(ctx, a.Caller, a.queueRef(q.Name)); !errors.Is(err, queue.ErrNoQueue) {
		return false, err
	}
	attributes := q.withKind(attrFIFO)
	delete(attributes, attrRedrive)
	delete(attributes, "Policy") // it may deny the steps that follow
	a.changes = append(a.changes, "create queue "+q.Name)
	return true, a.Queues.Create(ctx, a.Caller, queue.Definition{Name: q.Name, Region: a.region, Attributes: attributes, Tags: q.Tags})
}

func (a *applier) updateQueue(ctx context.Context, q Queue, isNew bool) error {
	ref, attributes := a.queueRef(q.Name), q.withKind(attrFIFO)
	if !strings.HasSuffix(q.Name, ".fifo") && strings.EqualFold(attributes[attrFIFO], "false") {
		delete(attributes, attrFIFO) // only a creation takes it
	}
	if q.DeadLetter != "" {
		attributes[attrRedrive] = fmt.Sprintf(`{"deadLetterTargetArn":%q,"maxReceiveCount":%d}`, a.queueRef(q.DeadLetter).ARN(), q.MaxReceives)
	}
	before, err := a.Queues.Summary(ctx, a.Caller, ref)
	if err == nil && len(q.Tags) > 0 && !isNew { // first, since a tag may allow a long delay
		err = a.Queues.Tag(ctx, a.Caller, ref, q.Tags)
	}
	if err == nil && len(attributes) > 0 {
		err = a.Queues.SetAttributes(ctx, a.Caller, ref, attributes)
	}
	if err != nil || isNew {
		return err
	}
	after, err := a.Queues.Summary(ctx, a.Caller, ref)
	delete(before.Attributes, attrModified)
	delete(after.Attributes, attrModified)
	a.noteUpdate("queue "+q.Name, differences(before.Attributes, after.Attributes), differences(before.Tags, after.Tags))
	return err
}

func (a *applier) applyTopic(ctx context.Context, t Topic) error {
	ref := topic.Ref{Region: a.region, Name: t.Name}
	err := a.updateTopic(ctx, ref, t.Resource)
	if errors.Is(err, topic.ErrNoTopic) {
		a.changes = append(a.changes, "create topic "+t.Name)
		_, err = a.Topics.Create(ctx, a.Caller, topic.Definition{Name: t.Name, Region: a.region, Attributes: t.withKind(topic.AttrFIFO), Tags: t.Tags})
	}
	if err != nil {
		return t.blame("topic", err)
	}
	for _, s := range t.Subscriptions {
		if err := a.subscribe(ctx, ref, s); err != nil {
			return s.blame("subscription of", err)
		}
	}
	return nil
}

func (a *applier) updateTopic(ctx context.Context, ref topic.Ref, t Resource) error {
	before, err := a.Topics.Summary(ctx, a.Caller, ref)
	if err != nil {
		return err
	}
	attributes := maps.Clone(t.Attributes)
	if strings.EqualFold(attributes[topic.AttrFIFO], "true") == ref.FIFO() {
		delete(attributes, topic.AttrFIFO) // only a creation takes it
	}
	if err := errors.Join(a.Topics.Tag(ctx, a.Caller, ref, t.Tags), a.Topics.SetAttributes(ctx, a.Caller, ref, attributes)); err != nil {
		return err
	}
	after, err := a.Topics.Summary(ctx, a.Caller, ref)
	a.noteUpdate("topic "+t.Name, differences(before.Attributes, after.Attributes), differences(before.Tags, after.Tags))
	return err
}

func (a *applier) subscribe(ctx context.Context, ref topic.Ref, s Resource) error {
	to, what := a.queueRef(s.Name), "subscription of "+s.Name+" to "+ref.Name
	if _, err := a.Queues.Summary(ctx, a.Caller, to); fault.Is(err, fault.NotFound) {
		return errors.New("the queue does not exist, and the file does not name it")
	} else if err != nil {
		return err
	}
	before, err := a.Topics.SubscriptionOf(ctx, a.Caller, ref, to)
	if errors.Is(err, topic.ErrNoSubscription) {
		a.changes = append(a.changes, "create "+what)
		_, err = a.Topics.Subscribe(ctx, a.Caller, ref, to, s.Attributes)
		return err
	}
	if err == nil {
		err = a.Topics.SetSubscriptionAttributes(ctx, a.Caller, ref, before.ID.String(), s.Attributes)
	}
	if err != nil {
		return err
	}
	after, err := a.Topics.SubscriptionOf(ctx, a.Caller, ref, to)
	a.noteUpdate(what, differences(before.Settings, after.Settings), nil)
	return err
}

// noteUpdate names what has changed and not its values, which may be secrets.
func (a *applier) noteUpdate(what string, attributes, tags []string) {
	for _, key := range tags {
		attributes = append(attributes, "tag "+key)
	}
	if len(attributes) > 0 {
		a.changes = append(a.changes, "update "+what+": "+strings.Join(attributes, ", "))
	}
}

// differences returns the keys that were added, changed or removed.
func differences(before, after map[string]string) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool {
		old, had := before[key]
		current, has := after[key]
		return had == has && old == current
	})
}
