package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"sluice/modules/messaging/policy"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/cache"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

// catalogBytes bounds the queues that a node keeps in memory.
const catalogBytes = 64 << 20

// queue is what the message path needs to know of a queue. It is never changed once loaded.
type queue struct {
	Ref
	engine.Queue

	arn    string
	policy *policy.Policy
	bytes  int               // roughly, in memory
	tags   map[string]string // only Sluice's own

	encrypted, contentDedup bool
	visibility, delay, wait int32 // seconds
	maxSize                 int
	deadLetterID            int64 // 0 if there is no such queue
	deadLetter              Ref
}

// storedQueue is a queue with all of its row, which is too large to cache.
type storedQueue struct {
	*queue

	row        db.TenantQueue
	attributes queueAttributes
	allTags    map[string]string
}

func newQueue(scope *postgres.Scope, row db.TenantQueue) (*storedQueue, error) {
	attributes, err := decodeMap(row.Attributes)
	if err != nil {
		return nil, err
	}
	tags, err := decodeMap(row.Tags)
	if err != nil {
		return nil, err
	}
	own, bytes := map[string]string{}, 512+4*len(attributes[attrPolicy])
	for key, value := range tags {
		if strings.HasPrefix(key, ownTagPrefix) {
			own[key], bytes = value, bytes+64+len(key)+len(value)
		}
	}
	a := queueAttributes(attributes)
	return &storedQueue{row: row, attributes: a, allTags: tags, queue: &queue{
		Ref: ParseARN(row.Arn),
		Queue: engine.Queue{
			Scope:       scope,
			ID:          row.Id,
			Key:         fmt.Sprintf("%s/%d", scope.ID(), row.Id),
			FIFO:        a.fifo(),
			Grouped:     row.Grouped,
			GroupDedup:  a[attrDedupScope] == scopeMessageGroup,
			Paused:      own[TagPaused] == "true",
			Retention:   a.number(attrRetention),
			MaxReceives: math.MaxInt32,
		},
		bytes:        bytes,
		maxSize:      int(a.number(attrMaxSize)),
		policy:       a.policy(),
		arn:          row.Arn,
		tags:         own,
		encrypted:    a.encrypted(),
		contentDedup: a[attrContentDedup] == "true",
		visibility:   a.number(attrVisibility),
		delay:        a.number(attrDelay),
		wait:         a.number(attrWait),
	}}, nil
}

// loadQueue reads one of the scope's queues, bypassing the cache.
func loadQueue(ctx context.Context, scope *postgres.Scope, conn db.DBTX, ref Ref) (*storedQueue, error) {
	row, err := getQueue(ctx, conn, ref)
	if err != nil {
		return nil, err
	}
	return withDeadLetter(scope, row)
}

func withDeadLetter(scope *postgres.Scope, row db.QueueGetRow) (*storedQueue, error) {
	q, err := newQueue(scope, row.TenantQueue)
	// AWS lets a queue be its own dead-letter queue. Its messages are then where they belong, and go on being delivered.
	if err != nil || row.DeadLetterID == nil || *row.DeadLetterID == q.ID {
		return q, err
	}
	redrive, err := parseRedrivePolicy(q.attributes[attrRedrive])
	q.deadLetterID, q.MaxReceives = *row.DeadLetterID, redrive.MaxReceives
	q.deadLetter = Ref{Region: *q.row.DeadLetterRegion, Name: *q.row.DeadLetterName}
	return q, err
}

// allQueues yields a tenant's queues in order of name. It reads a few at a time, since one's tags may be a megabyte.
func allQueues(ctx context.Context, scope *postgres.Scope) iter.Seq2[*storedQueue, error] {
	return func(yield func(*storedQueue, error) bool) {
		for page := (db.QueueListAfterParams{MaxQueues: 16}); ; {
			var rows []db.TenantQueue
			if err := scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) (err error) {
				rows, err = db.New(conn).QueueListAfter(ctx, page)
				return err
			}); err != nil {
				yield(nil, err)
				return
			}
			for _, row := range rows {
				if page.Name, page.Region = row.Name, row.Region; !yield(newQueue(scope, row)) {
					return
				}
			}
			if len(rows) < int(page.MaxQueues) {
				return
			}
		}
	}
}

// lockQueue reads a queue, and holds its row until tx ends.
func lockQueue(ctx context.Context, scope *postgres.Scope, tx *postgres.Tx, ref Ref) (*storedQueue, error) {
	found, err := getQueue(ctx, tx, ref)
	if err != nil {
		return nil, err
	}
	row, err := db.New(tx).QueueLock(ctx, found.TenantQueue.Id)
	if err != nil {
		return nil, noQueueIfAbsent(err)
	}
	return newQueue(scope, row)
}

func getQueue(ctx context.Context, conn db.DBTX, ref Ref) (none db.QueueGetRow, _ error) {
	if !validName(ref.Name) || ref.Region != "" && !isWord(ref.Region) {
		return none, ErrNoQueue
	}
	rows, err := db.New(conn).QueueGet(ctx, ref.Name, ref.Region)
	if err != nil {
		return none, err
	} else if len(rows) == 1 {
		return rows[0], nil
	}
	regions, err := db.New(conn).QueueListRegions(ctx, ref.Name)
	switch {
	case err != nil:
		return none, err
	case len(rows) > 1:
		return none, fault.New(fault.Invalid, CodeMissingParameter,
			"The queue %s is in several regions (%s), so give the parameter region.", ref.Name, strings.Join(regions, ", "))
	case len(regions) > 0 && ref.Region != "":
		return none, fault.New(fault.NotFound, CodeQueueDoesNotExist,
			"%s Each region has its own queues, and this name is in %s: set the client's region (AWS_REGION) to that.",
			ErrNoQueue.Message, strings.Join(regions, ", ")).Because(ErrNoQueue)
	}
	return none, ErrNoQueue
}

func noQueueIfAbsent(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNoQueue
	}
	return err
}

func decodeMap(stored []byte) (values map[string]string, err error) {
	err = json.Unmarshal(stored, &values)
	return values, err
}

func encodeMap(values map[string]string) string {
	if len(values) == 0 {
		return "{}"
	}
	encoded, _ := json.Marshal(values) // a map of strings always encodes
	return string(encoded)
}

// catalogKey names a queue in the catalog. Absence is not cached, so a queue made on another node can be used at once.
type catalogKey struct {
	tenant       uuid.UUID
	region, name string
}

func (s *Service) newCatalog(database *postgres.DB) *cache.Cache[catalogKey, *queue] {
	load := func(ctx context.Context, key catalogKey) (q *queue, _ uuid.UUID, err error) {
		scope := database.Tenant(key.tenant)
		err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
			stored, err := loadQueue(ctx, scope, conn, Ref{Region: key.region, Name: key.name})
			if err == nil {
				q = stored.queue
				q.Owner = owner{s, q}
			}
			return err
		})
		return q, key.tenant, err
	}
	return cache.New(cache.Config[catalogKey, *queue]{
		DB: database, Topic: "queues", Load: load, MaxWeight: catalogBytes, Weigh: func(q *queue) int { return q.bytes },
	})
}

// lookup finds a queue in memory, if it is in use.
func (s *Service) lookup(ctx context.Context, scope *postgres.Scope, ref Ref) (*queue, error) {
	if !validName(ref.Name) {
		return nil, ErrNoQueue
	}
	return s.catalog.Get(ctx, catalogKey{tenant: scope.ID(), region: ref.Region, name: ref.Name})
}
