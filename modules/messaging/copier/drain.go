package copier

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"sluice/modules/messaging/queue"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/operation"
)

const (
	receivers = 16
	// hideSeconds is how long a copy that is killed keeps its last messages from the next.
	hideSeconds = 30
)

// Drained says what became of a queue's messages.
type Drained struct {
	Moved int
	// Refused stay where they were, and Cause is why the first of them did.
	Refused int
	Cause   error
	// Left is about how many others it still has: delayed, in flight, or behind a refused one of their group.
	Left int64
}

type drain struct {
	Copier

	source   *Source
	progress func(moved int)

	mu      sync.Mutex
	result  Drained
	refused map[string]bool // by message id
}

// Drain moves a queue's messages until it yields no more.
func (c Copier) Drain(ctx context.Context, s *Source, progress func(moved int)) (Drained, error) {
	d := &drain{Copier: c, source: s, progress: progress, refused: map[string]bool{}}
	group, running := errgroup.WithContext(ctx)
	for range min(receivers, 1+s.Visible/10) {
		group.Go(func() error { return d.run(running) })
	}
	if err := group.Wait(); err != nil {
		return d.result, fmt.Errorf("queue %s: %w", s.Name, err)
	}
	after, err := c.describe(ctx, s.url)
	if err != nil {
		return d.result, err
	}
	d.result.Refused = len(d.refused)
	d.result.Left = max(0, after.Visible+after.count("ApproximateNumberOfMessagesNotVisible")+after.count("ApproximateNumberOfMessagesDelayed")-int64(len(d.refused)))
	return d.result, nil
}

func (d *drain) run(ctx context.Context) error {
	for {
		// Only a long poll asks all of AWS's servers.
		got, err := d.From.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
			QueueUrl: &d.source.url, MaxNumberOfMessages: 10, WaitTimeSeconds: 1, VisibilityTimeout: hideSeconds,
			MessageAttributeNames: []string{"All"}, MessageSystemAttributeNames: []types.MessageSystemAttributeName{"All"},
		})
		if err != nil {
			return err
		}
		// An interrupt waits for the batch, so that none of it stays hidden.
		if anyNew, err := d.move(context.WithoutCancel(ctx), got.Messages); err != nil || !anyNew {
			return err
		}
	}
}

// move stores a batch in order, and deletes there what has committed.
func (d *drain) move(ctx context.Context, messages []types.Message) (anyNew bool, failure error) {
	var stored []types.DeleteMessageBatchRequestEntry
	stopped := map[string]bool{} // FIFO groups in which a later message would overtake a refused one
	for _, m := range messages {
		group := m.Attributes["MessageGroupId"]
		if stopped[group] {
			continue
		}
		err := d.store(ctx, m)
		if err == nil {
			stored = append(stored, types.DeleteMessageBatchRequestEntry{Id: new(strconv.Itoa(len(stored))), ReceiptHandle: m.ReceiptHandle})
			continue
		} else if !fault.Is(err, fault.Invalid) {
			failure = err
			break
		}
		stopped[group] = d.isFIFO()
		d.mu.Lock()
		anyNew, d.refused[*m.MessageId] = anyNew || !d.refused[*m.MessageId], true
		d.result.Cause = cmp.Or(d.result.Cause, fmt.Errorf("message %s: %w", *m.MessageId, err))
		d.mu.Unlock()
	}
	if len(stored) == 0 {
		return anyNew, failure
	}

	deleted, err := d.From.DeleteMessageBatch(ctx, &sqs.DeleteMessageBatchInput{QueueUrl: &d.source.url, Entries: stored})
	if err == nil && len(deleted.Failed) > 0 {
		err = fmt.Errorf("a message is stored here, and was not deleted there: %s", aws.ToString(deleted.Failed[0].Message))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.result.Moved += len(stored)
	d.progress(len(stored))
	return true, cmp.Or(failure, err)
}

func (d *drain) isFIFO() bool { return strings.HasSuffix(d.source.Name, ".fifo") }

func (d *drain) store(ctx context.Context, m types.Message) error {
	id := aws.ToString(m.MessageId)
	message := queue.Outgoing{Body: aws.ToString(m.Body), TraceHeader: m.Attributes["AWSTraceHeader"]}
	if group := m.Attributes["MessageGroupId"]; group != "" {
		message.GroupID = &group
	}
	if d.isFIFO() { // a backlog may hold one deduplication id many times, minutes apart
		message.DeduplicationID = &id
	} else { // it has served its delay
		message.DelaySeconds = new(0)
	}
	for name, a := range m.MessageAttributes {
		message.Attributes = append(message.Attributes, queue.Attribute{
			Name: name, DataType: aws.ToString(a.DataType), StringValue: aws.ToString(a.StringValue), BinaryValue: a.BinaryValue,
		})
	}
	op := operation.New(d.To.Caller.Tenant.ID, uuid.NewSHA1(uuid.NameSpaceURL, []byte(d.source.arn()+" "+id)), nil, "copy")
	_, err := d.To.Queues.Send(operation.With(ctx, op), d.To.Caller, d.here(d.source.Name), message)
	return err
}
