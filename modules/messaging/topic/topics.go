package topic

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"strings"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

// pageSize is AWS's, for topics and subscriptions alike.
const pageSize = 100

// Definition describes a topic to create.
type Definition struct {
	Name       string
	Region     string // the default one if empty
	Attributes map[string]string
	Tags       map[string]string
}

// Summary describes a topic.
type Summary struct {
	Ref
	// Attributes are all that AWS shows, and Settings those of them that have been set.
	Attributes, Settings, Tags map[string]string
	Subscriptions              int64
	CreatedAt                  time.Time
}

// Create makes a topic. If it exists, with every attribute and tag that d gives, Create does nothing.
func (s *Service) Create(ctx context.Context, c *identity.Caller, d Definition) (Ref, error) {
	ref, act := Ref{Account: c.Tenant.AccountID, Region: queue.RegionOf(d.Region), Name: d.Name}, manages("CreateTopic")
	if err := checkCaller(c, act, ref); err != nil {
		return ref, err
	}
	if !validName(d.Name) || ref.FIFO() != strings.EqualFold(d.Attributes[AttrFIFO], "true") {
		return ref, Invalid("Topic Name Reason: A name is 1 to %d letters, digits, hyphens or underscores, and ends in %s exactly when %s is true", maxNameLength, fifoSuffix, AttrFIFO)
	}
	given := maps.Clone(d.Attributes)
	delete(given, AttrFIFO)
	attributes, err := topicAttributes(ref, nil, given)
	if err := cmp.Or(err, queue.CheckTags(d.Tags)); err != nil {
		return ref, err
	}
	return ref, c.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := db.New(tx).TopicLockNames(ctx); err != nil {
			return err
		}
		if existing, err := loadTopic(ctx, tx, ref); err == nil {
			return cmp.Or(existing.checkPolicy(c, act), existing.checkSame(given, d.Tags))
		} else if !errors.Is(err, ErrNoTopic) {
			return err
		}
		if count, err := db.New(tx).TopicCount(ctx); err != nil {
			return err
		} else if count >= int64(c.Tenant.MaxQueues) {
			return fault.New(fault.Forbidden, CodeTopicLimit, "This account has reached its quota of %d topics.", c.Tenant.MaxQueues)
		}
		recordAct(tx, c, ref, "topic.create", map[string]any{"attributes": given, "tags": d.Tags})
		s.catalog.InvalidateTx(tx, c.Tenant.ID)
		return db.New(tx).TopicInsert(ctx, db.TopicInsertParams{
			Name: ref.Name, Region: ref.Region, Arn: ref.ARN(), Attributes: encodeMap(attributes), Tags: encodeMap(d.Tags),
		})
	})
}

func (t *topic) checkSame(attributes, tags map[string]string) error {
	if wanted, err := topicAttributes(t.Ref, t.attributes, attributes); err != nil {
		return err
	} else if !sameValues(wanted, t.attributes) {
		return Invalid("Attributes Reason: Topic already exists with different attributes")
	}
	for key, value := range tags {
		if current, ok := t.tags[key]; !ok || current != value {
			return Invalid("Tags Reason: Topic already exists with different tags")
		}
	}
	return nil
}

// Delete removes a topic and its subscriptions.
func (s *Service) Delete(ctx context.Context, c *identity.Caller, ref Ref) error {
	return s.update(ctx, c, manages("DeleteTopic"), ref, func(ctx context.Context, tx *postgres.Tx, t *topic) error {
		recordAct(tx, c, t.Ref, "topic.delete", nil)
		return db.New(tx).TopicDelete(ctx, t.row.Id)
	})
}

// Summary describes one topic.
func (s *Service) Summary(ctx context.Context, c *identity.Caller, ref Ref) (summary Summary, err error) {
	err = read(ctx, c, actDescribe, ref, func(ctx context.Context, conn postgres.Conn, t *topic) error {
		totals, err := db.New(conn).SubscriptionTotals(ctx, t.row.Id)
		summary = t.summary(c, totals.Count)
		return err
	})
	return summary, err
}

// summary leaves out what the caller may not read.
func (t *topic) summary(c *identity.Caller, subscriptions int64) Summary {
	summary := Summary{Ref: t.Ref, Subscriptions: subscriptions, CreatedAt: t.row.CreatedAt}
	summary.Attributes, summary.Settings, summary.Tags = map[string]string{}, map[string]string{}, map[string]string{}
	if t.checkPolicy(c, actDescribe) == nil {
		summary.Attributes, summary.Settings = t.shownAttributes(subscriptions), t.attributes
	}
	if act := inspects("ListTagsForResource"); cmp.Or(checkCaller(c, act, t.Ref), t.checkPolicy(c, act)) == nil {
		summary.Tags = t.tags
	}
	return summary
}

// Summaries describes the topics in the caller's scope, in order of name from after on, until use fails. An empty region stands for all.
func (s *Service) Summaries(ctx context.Context, c *identity.Caller, region string, after Ref, use func(Summary) error) error {
	const size = 16 // one's tags may be a megabyte
	page := db.TopicListParams{Region: region, AfterName: after.Name, AfterRegion: after.Region, Patterns: c.Scope.LikePatterns(), MaxTopics: size}
	return dbutil.EachPage(ctx, c.Tenant.Scope, size, func(ctx context.Context, conn postgres.Conn, _ db.TopicListRow) ([]db.TopicListRow, error) {
		return db.New(conn).TopicList(ctx, page)
	}, func(row db.TopicListRow) error {
		t, err := newTopic(row.TenantTopic)
		if err != nil {
			return err
		}
		page.AfterName, page.AfterRegion = t.Name, t.Region
		return use(t.summary(c, row.Subscriptions))
	})
}

var errPageFull = errors.New("the page is full")

// List returns a page of the region's topics, and the token of the next if there is one.
func (s *Service) List(ctx context.Context, c *identity.Caller, region, token string) (refs []Ref, next string, err error) {
	after, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || token != "" && !validName(string(after)) {
		return nil, "", Invalid("NextToken")
	}
	err = s.Summaries(ctx, c, region, Ref{Region: region, Name: string(after)}, func(summary Summary) error {
		if len(refs) == pageSize {
			return errPageFull
		}
		refs = append(refs, summary.Ref)
		return nil
	})
	if errors.Is(err, errPageFull) {
		return refs, base64.RawURLEncoding.EncodeToString([]byte(refs[pageSize-1].Name)), nil
	}
	return refs, "", err
}

// SetAttributes changes all the given attributes or none.
func (s *Service) SetAttributes(ctx context.Context, c *identity.Caller, ref Ref, changes map[string]string) error {
	act := manages("SetTopicAttributes")
	if _, ok := changes[attrPolicy]; ok && len(changes) == 1 {
		act = actSetPolicy
	}
	return s.edit(ctx, c, act, ref, "topic.set_attributes", map[string]any{"attributes": changes}, func(t *topic) (err error) {
		t.attributes, err = topicAttributes(t.Ref, t.attributes, changes)
		return err
	})
}

// Tags returns a topic's tags.
func (s *Service) Tags(ctx context.Context, c *identity.Caller, ref Ref) (tags map[string]string, err error) {
	err = read(ctx, c, inspects("ListTagsForResource"), ref, func(_ context.Context, _ postgres.Conn, t *topic) error {
		tags = t.tags
		return nil
	})
	return tags, err
}

// Tag adds tags to a topic, overwriting those with the same keys.
func (s *Service) Tag(ctx context.Context, c *identity.Caller, ref Ref, added map[string]string) error {
	return s.edit(ctx, c, manages("TagResource"), ref, "topic.tag", map[string]any{"tags": added}, func(t *topic) error {
		maps.Copy(t.tags, added)
		return queue.CheckTags(t.tags)
	})
}

// Untag removes tags from a topic. An unknown key is no error.
func (s *Service) Untag(ctx context.Context, c *identity.Caller, ref Ref, keys []string) error {
	return s.edit(ctx, c, manages("UntagResource"), ref, "topic.untag", map[string]any{"tags": keys}, func(t *topic) error {
		for _, key := range keys {
			delete(t.tags, key)
		}
		return nil
	})
}

// edit stores, and audits, whatever change makes of a topic's attributes and tags.
func (s *Service) edit(ctx context.Context, c *identity.Caller, act action, ref Ref, audited string, details map[string]any, change func(*topic) error) error {
	return s.update(ctx, c, act, ref, func(ctx context.Context, tx *postgres.Tx, t *topic) error {
		attributes, tags := maps.Clone(t.attributes), maps.Clone(t.tags)
		if err := change(t); err != nil || maps.Equal(attributes, t.attributes) && maps.Equal(tags, t.tags) {
			return err
		}
		recordAct(tx, c, t.Ref, audited, details)
		return db.New(tx).TopicUpdate(ctx, db.TopicUpdateParams{ID: t.row.Id, Attributes: encodeMap(t.attributes), Tags: encodeMap(t.tags)})
	})
}
