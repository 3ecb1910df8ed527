package queue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/messaging/queue/internal/engine"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/postgres"
)

const maxIDLength = 128

// envelope is a message that has passed every check, in the form in which it is stored.
type envelope struct {
	engine.Message

	sent Sent
}

// answer is complete once the message is stored: in a FIFO queue, that tells whether it was a duplicate.
func (e *envelope) answer() Sent {
	if e.DedupID != "" {
		e.sent.MessageID, e.sent.SequenceNumber = e.FirstID.String(), SequenceNumber(e.Seq)
		e.sent.Duplicate = e.FirstID != e.ID
	}
	return e.sent
}

// Size is the message's size as SQS counts it.
func (m Outgoing) Size() int {
	size := len(m.Body)
	for _, attribute := range m.Attributes {
		size += attribute.Size()
	}
	return size
}

// wrap checks a message against its queue's rules and prepares it for storage. Every send goes
// through it. tx is nil unless the caller holds a transaction.
func (s *Service) wrap(ctx context.Context, tx *postgres.Tx, q *queue, message Outgoing) (*envelope, error) {
	switch {
	case message.Body == "":
		return nil, missingParameter("MessageBody")
	case message.Size() > q.maxSize:
		return nil, invalidParameter("One or more parameters are invalid. Reason: Message must be shorter than %d bytes.", q.maxSize)
	case !validText(message.Body):
		return nil, fault.New(fault.Invalid, CodeInvalidMessageContents, "The message body holds a character that is not allowed. "+
			"The allowed ones are #x9, #xA, #xD, #x20 to #xD7FF, #xE000 to #xFFFD and #x10000 to #x10FFFF.")
	}
	if err := CheckAttributes(message.Attributes); err != nil {
		return nil, err
	}
	trace, err := traceHeader(message)
	if err != nil {
		return nil, err
	}
	if message.Lineage, err = s.fit(ctx, tx, q, message); err != nil {
		return nil, err
	}
	e := &envelope{Message: engine.Message{
		ID: uuid.New(), TraceHeader: trace, Lineage: string(message.Lineage), Body: []byte(message.Body), Attributes: encodeAttributes(message.Attributes),
	}}
	if err := e.address(q, message); err != nil {
		return nil, err
	}

	if e.Delay > 0 && q.tags[TagLongDelays] == "true" {
		e.postponeRetention()
	}
	e.sent = Sent{
		MessageID:             e.ID.String(),
		MD5OfBody:             digest(e.Body),
		MD5OfAttributes:       digest(e.Attributes),
		MD5OfSystemAttributes: AttributesMD5(message.SystemAttributes),
	}
	if e.Encrypted = q.encrypted; e.Encrypted {
		e.Body, e.Attributes = s.seal(q.Scope, e.ID, e.Body, e.Attributes)
	}
	return e, nil
}

func (s *Service) seal(scope *postgres.Scope, messageID uuid.UUID, body, attributes []byte) (sealedBody, sealedAttributes []byte) {
	if attributes != nil {
		sealedAttributes = s.keyring.Seal(attributes, binding(scope, messageID, 'a'))
	}
	return s.keyring.Seal(body, binding(scope, messageID, 'b')), sealedAttributes
}

// address sets the delay, the group and the deduplication id.
func (e *envelope) address(q *queue, message Outgoing) (err error) {
	if e.Delay, err = inRange("DelaySeconds", message.DelaySeconds, 0, longestDelay(q.Retention, q.tags), q.delay); err != nil {
		return err
	}
	if e.Group, err = OptionalID("MessageGroupId", message.GroupID); err != nil {
		return err
	}
	if !q.FIFO {
		if message.DeduplicationID != nil {
			return invalidValue("MessageDeduplicationId", *message.DeduplicationID, wrongQueueType)
		}
		return nil
	}

	if e.DedupID, err = OptionalID("MessageDeduplicationId", message.DeduplicationID); err != nil {
		return err
	}
	switch {
	case e.Group == "":
		return missingParameter("MessageGroupId")
	case orZero(message.DelaySeconds) != 0:
		return invalidValue("DelaySeconds", *message.DelaySeconds, wrongQueueType)
	case e.DedupID == "" && !q.contentDedup:
		return errNoDeduplicationID
	case e.DedupID == "":
		sum := sha256.Sum256(e.Body)
		e.DedupID = hex.EncodeToString(sum[:])
	}
	e.Delay = q.delay
	return nil
}

const wrongQueueType = "The request include parameter that is not valid for this queue type"

var errNoDeduplicationID = invalidParameter("The queue should either have ContentBasedDeduplication enabled or MessageDeduplicationId provided explicitly")

// OptionalID checks the parameter of that name, a group or deduplication id, and returns "" if it is absent.
func OptionalID(name string, id *string) (string, error) {
	if id != nil && (*id == "" || len(*id) > maxIDLength || strings.ContainsFunc(*id, func(r rune) bool { return r < '!' || r > '~' })) {
		return "", invalidValue(name, *id, fmt.Sprintf("%s can only include alphanumeric and punctuation characters. 1 to %d in length", name, maxIDLength))
	}
	return orZero(id), nil
}

// binding ties a ciphertext to its tenant, message and column. It leaves out the queue, so that dead letters move unopened.
func binding(scope *postgres.Scope, messageID uuid.UUID, column byte) []byte {
	tenant := scope.ID()
	return append(append(append(make([]byte, 0, 33), tenant[:]...), messageID[:]...), column)
}

// unwrap reads a stored message. It leaves out the receipt handle and the sender.
func (s *Service) unwrap(scope *postgres.Scope, row *db.TenantMessage) (message Message, err error) {
	id, body, attributes := uuid.UUID(row.MessageId.Bytes), row.Body, row.Attributes
	if row.Encrypted {
		if body, err = s.keyring.Open(body, binding(scope, id, 'b')); err == nil && attributes != nil {
			attributes, err = s.keyring.Open(attributes, binding(scope, id, 'a'))
		}
	}
	if err == nil {
		message.Attributes, err = decodeAttributes(attributes)
	}
	if err != nil {
		return Message{}, fmt.Errorf("read message %s: %w", id, err)
	}

	message.ID = id.String()
	message.Body, message.MD5OfBody = string(body), digest(body)
	message.SentAt, message.FirstReceivedAt = row.SentAt, orZero(row.FirstReceivedAt)
	message.ReceiveCount = int(row.ReceiveCount)
	message.GroupID, message.DeduplicationID = orZero(row.GroupId), orZero(row.DedupId)
	message.DeadLetterSource, message.TraceHeader = orZero(row.DeadLetterSource), orZero(row.TraceHeader)
	if message.Lineage = lineage.Lineage(orZero(row.Lineage)); strings.Contains(string(message.Lineage), lineageGrace) {
		message.undoGrace()
	}
	if row.DedupId != nil {
		message.SequenceNumber = SequenceNumber(row.Seq)
	}
	return message, nil
}

// SequenceNumber has 20 digits and no leading zero, so it sorts the same as text and as a number.
func SequenceNumber(seq int64) string { return fmt.Sprintf("1%019d", seq) }
