package queue

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/postgres"
)

// Exported is one record of an export: a queue or a message.
type Exported struct {
	Queue   *ExportedQueue   `json:"queue,omitempty"`
	Message *ExportedMessage `json:"message,omitempty"`
}

// ExportedQueue is a queue in an export.
type ExportedQueue struct {
	Name       string            `json:"name"`
	Region     string            `json:"region"`
	Attributes map[string]string `json:"attributes"`
	Tags       map[string]string `json:"tags"`
}

// ExportedMessage is a message in an export, decrypted.
type ExportedMessage struct {
	Queue            string              `json:"queue"`
	Region           string              `json:"region"`
	ID               string              `json:"message_id"`
	Body             string              `json:"body"`
	Attributes       []ExportedAttribute `json:"attributes,omitempty"`
	SentAt           time.Time           `json:"sent_at"`
	VisibleAt        time.Time           `json:"visible_at"`
	ReceiveCount     int                 `json:"receive_count"`
	GroupID          string              `json:"message_group_id,omitempty"`
	DeduplicationID  string              `json:"message_deduplication_id,omitempty"`
	DeadLetterSource string              `json:"dead_letter_source_arn,omitempty"`
	TraceHeader      string              `json:"trace_header,omitempty"`
	Lineage          map[string]string   `json:"lineage,omitempty"`

	// The rest is for an import. GraceSeconds are those of a long delay or a suspension, by which the retention starts after SentAt.
	Seq             int64      `json:"seq,omitempty"`
	FirstReceivedAt *time.Time `json:"first_received_at,omitempty"`
	ReceivedAt      *time.Time `json:"received_at,omitempty"`
	GraceSeconds    int64      `json:"grace_seconds,omitempty"`
}

// ExportedAttribute is a message attribute in an export.
type ExportedAttribute struct {
	Name        string `json:"name"`
	DataType    string `json:"data_type"`
	StringValue string `json:"string_value,omitempty"`
	BinaryValue []byte `json:"binary_value,omitempty"`
}

// Export yields every queue, and then the messages sent before it began, in
// the order sent. It reads a page at a time, and holds no transaction in between.
func (s *Service) Export(ctx context.Context, t *identity.Tenant) iter.Seq2[Exported, error] {
	return func(yield func(Exported, error) bool) {
		e := exporter{service: s, scope: t.Scope, suspended: t.Scope.Now().Sub(t.Now()), emit: func(record Exported) bool { return yield(record, nil) }}
		if err := e.run(ctx); err != nil {
			yield(Exported{}, err)
		}
	}
}

type exporter struct {
	service *Service
	scope   *postgres.Scope
	// suspended is how long the tenant has been, which does not count towards expiry.
	suspended time.Duration
	emit      func(Exported) bool
}

func (e exporter) run(ctx context.Context) error {
	var page db.MessageListAfterParams
	err := e.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		page.LastSeq, err = db.New(tx).MessageNextSeq(ctx)
		return err
	})
	if err != nil {
		return err
	}

	owners := map[int64]messageOwner{}
	for q, err := range allQueues(ctx, e.scope) {
		if err != nil {
			return err
		}
		if !e.emit(Exported{Queue: &ExportedQueue{Name: q.Name, Region: q.Region, Attributes: q.shownAttributes(), Tags: q.allTags}}) {
			return nil
		}
		owners[q.ID] = messageOwner{Ref: q.Ref, purgedSeq: q.row.PurgedSeq, retention: float64(q.Retention) + e.suspended.Seconds()}
	}
	return e.messages(ctx, page, owners)
}

type messageOwner struct {
	Ref

	purgedSeq int64
	retention float64
}

func (e exporter) messages(ctx context.Context, page db.MessageListAfterParams, owners map[int64]messageOwner) error {
	for {
		var rows []db.MessageListAfterRow
		err := engine.Transact(ctx, e.scope, func(ctx context.Context, tx *postgres.Tx) error {
			postgres.Collect(tx, db.New(tx).MessageListAfter(ctx, one(page)), &rows)
			return nil
		})
		if err != nil || len(rows) == 0 {
			return err
		}
		slices.SortFunc(rows, func(a, b db.MessageListAfterRow) int { return cmp.Compare(a.TenantMessage.Seq, b.TenantMessage.Seq) })

		for _, listed := range rows {
			row := &listed.TenantMessage
			page.AfterSeq = row.Seq
			owner := owners[row.QueueId]
			if row.Seq <= owner.purgedSeq || listed.Age >= owner.retention {
				continue
			}
			message, err := e.service.unwrap(e.scope, row)
			if err != nil {
				return err
			}
			record := &ExportedMessage{
				Queue: owner.Name, Region: owner.Region, ID: message.ID, Body: message.Body, SentAt: message.SentAt, VisibleAt: row.VisibleAt,
				ReceiveCount: message.ReceiveCount, GroupID: message.GroupID, DeduplicationID: message.DeduplicationID,
				DeadLetterSource: message.DeadLetterSource, TraceHeader: message.TraceHeader, Lineage: message.Lineage.Values(),
				Seq: row.Seq, FirstReceivedAt: row.FirstReceivedAt, ReceivedAt: row.ReceivedAt, GraceSeconds: int64(row.SentAt.Sub(message.SentAt).Seconds()),
			}
			for _, attribute := range message.Attributes {
				record.Attributes = append(record.Attributes, ExportedAttribute(attribute))
			}
			if !e.emit(Exported{Message: record}) {
				return nil
			}
		}
	}
}
