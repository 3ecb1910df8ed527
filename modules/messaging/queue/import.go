package queue

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"strconv"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/transfer"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/postgres"
)

// Transfer says how queues travel. Messages come from the section "queues", where they are decrypted, and FIFO groups are made anew from them.
func (s *Service) Transfer() transfer.Part {
	in := &importer{service: s, queues: map[Ref]importedQueue{}}
	rules := []transfer.Rule{{Table: "Queues", Import: in.noteQueue}}
	for _, table := range []string{"Messages", "MessageGroups", "GroupHeads", "DeletedQueues", "PendingSends", "ReceiveAttempts"} {
		rules = append(rules, transfer.Rule{Table: table, Skip: true})
	}
	return transfer.Part{Rules: rules, Readers: map[string]transfer.Reader{"queues": transfer.Each(in.read)}, Finish: restoreGroups}
}

type importer struct {
	service *Service
	queues  map[Ref]importedQueue // by region and name
	lastID  int64
}

type importedQueue struct {
	id              int64
	fifo, encrypted bool
}

// noteQueue checks a row of "Queues", and remembers what its messages need.
func (in *importer) noteQueue(im *transfer.Import, row transfer.Row) error {
	ref := ParseARN(row.Text("Arn"))
	id, err := strconv.ParseInt(row.Text("Id"), 10, 64)
	if err != nil || !validName(ref.Name) || ref.Name != row.Text("Name") || ref.Account != im.Tenant.AccountID {
		return transfer.Invalid("the ARN %.150q is not that of the queue %.80q in the account %s", row.Text("Arn"), row.Text("Name"), im.Tenant.AccountID)
	}
	stored, _ := json.Marshal(row["Attributes"]) // it was JSON
	values, _ := decodeMap(stored)               // what is lacking shows below
	for _, name := range []string{attrRetention, attrVisibility, attrDelay, attrWait, attrMaxSize} {
		if _, err := attributeRules[name].normalize(values[name]); err != nil {
			return transfer.Invalid("%s of the queue %s: %s", name, ref.Name, err)
		}
	}
	attributes := queueAttributes(values)
	in.queues[Ref{Region: ref.Region, Name: ref.Name}], in.lastID = importedQueue{id, attributes.fifo(), attributes.encrypted()}, max(in.lastID, id)
	return nil
}

func (in *importer) read(im *transfer.Import, record Exported) error {
	switch {
	case record.Message != nil:
		return in.addMessage(im, record.Message)
	case record.Queue != nil:
		return in.addQueue(im, record.Queue)
	}
	return transfer.Invalid("a record is neither a queue nor a message")
}

// addQueue is for a queue that has no row: one of format 1, or one that was made while the export ran.
func (in *importer) addQueue(im *transfer.Import, q *ExportedQueue) error {
	ref := ParseARN(q.Attributes[attrARN])
	if im.Format == 1 { // where a name was one queue, and a message names no region
		defer func() { in.queues[Ref{Name: ref.Name}] = in.queues[Ref{Region: ref.Region, Name: ref.Name}] }()
	} else if _, known := in.queues[Ref{Region: q.Region, Name: q.Name}]; known {
		return nil
	}
	attributes := defaultAttributes(queueAttributes(q.Attributes).fifo())
	maps.Copy(attributes, q.Attributes)
	row := transfer.Row{
		"Id": json.Number(strconv.FormatInt(in.lastID+1, 10)), "Name": q.Name, "Arn": q.Attributes[attrARN], "Attributes": attributes,
		"Tags": json.RawMessage(encodeMap(q.Tags)), "DeadLetterName": orNull(attributes.deadLetterTarget().Name),
	}
	for column, name := range map[string]string{"CreatedAt": attrCreated, "ModifiedAt": attrModified} {
		seconds, _ := strconv.ParseInt(attributes[name], 10, 64) // only shown
		row[column] = time.Unix(seconds, 0).UTC()
	}
	maps.DeleteFunc(attributes, func(name, _ string) bool { return name == attrARN || name == attrCreated || name == attrModified })
	if im.Format > 1 {
		row["Region"], row["DeadLetterRegion"] = ref.Region, ref.Region
		row["SqlDeniedBy"] = (&queue{Ref: ref, arn: ref.ARN(), policy: attributes.policy()}).sqlDeniedBy()
	}
	return im.Add("Queues", row)
}

func (in *importer) addMessage(im *transfer.Import, m *ExportedMessage) error {
	q, known := in.queues[Ref{Region: m.Region, Name: m.Queue}]
	id, err := uuid.Parse(m.ID)
	if !known || err != nil || m.Body == "" || !validText(m.Body) || m.SentAt.IsZero() || q.fifo != (m.DeduplicationID != "") || q.fifo && m.GroupID == "" {
		return transfer.Invalid("the message %.80q is not one of a queue %.80q", m.ID, m.Queue)
	}
	given := make([]Attribute, len(m.Attributes))
	for i, attribute := range m.Attributes {
		given[i] = Attribute(attribute)
	}
	body, attributes := []byte(m.Body), encodeAttributes(given)
	if q.encrypted {
		body, attributes = in.service.seal(im.Tenant.Scope, id, body, attributes)
	}
	grace, headers := m.GraceSeconds+int64(math.Ceil(im.Away.Seconds())), map[string]string{}
	maps.Copy(headers, m.Lineage)
	headers[lineageGrace] = strconv.FormatInt(grace, 10)
	if im.Format == 1 && m.ReceiveCount > 0 { // it did not say when
		m.FirstReceivedAt, m.ReceivedAt = &m.SentAt, &m.SentAt
	}
	row := transfer.Row{
		"QueueId": q.id, "MessageId": id, "SentAt": m.SentAt.Add(time.Duration(grace) * time.Second), "VisibleAt": m.VisibleAt,
		"FirstReceivedAt": m.FirstReceivedAt, "ReceivedAt": m.ReceivedAt, "ReceiveCount": m.ReceiveCount,
		"GroupId": orNull(m.GroupID), "DedupId": orNull(m.DeduplicationID), "DeadLetterSource": orNull(m.DeadLetterSource), "TraceHeader": orNull(m.TraceHeader),
		"Lineage": lineage.New(headers), "Encrypted": q.encrypted, "Body": transfer.Bytes(body), "Attributes": transfer.Bytes(attributes),
	}
	if im.Format > 1 {
		row["Seq"] = m.Seq
	}
	return im.Add("Messages", row)
}

func restoreGroups(ctx context.Context, im *transfer.Import) error {
	return im.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return db.New(tx).GroupRestore(ctx) })
}
