package sqstest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFIFO(t *testing.T) {
	run := suite(t)
	message := func(body, group, dedup string) sqs.SendMessageInput {
		return sqs.SendMessageInput{MessageBody: &body, MessageGroupId: &group, MessageDeduplicationId: &dedup}
	}

	run("ids", func(t *tenant) {
		q := t.fifo(attributes{"ContentBasedDeduplication": "false"})
		t.refused(errorOf(q.trySend(sqs.SendMessageInput{MessageDeduplicationId: new("d")})), missingParameter)
		t.refused(errorOf(q.trySend(sqs.SendMessageInput{MessageGroupId: new("g")})), invalidParameter)
		for _, bad := range []string{"a b", "é", strings.Repeat("i", 129)} {
			t.refused(errorOf(q.trySend(message("body", bad, "d"))), invalidParameter, bad)
			t.refused(errorOf(q.trySend(message("body", "g", bad))), invalidParameter, bad)
		}
		delayed := message("body", "g", "d")
		delayed.DelaySeconds = 1
		t.refused(errorOf(q.trySend(delayed)), invalidParameter)

		whole := entry{MessageGroupId: new("g"), MessageDeduplicationId: new("d")}
		t.refused(errorOf(q.sendBatch(whole, entry{MessageGroupId: new("g")})), invalidParameter)
		t.refused(errorOf(q.sendBatch(whole, entry{MessageDeduplicationId: new("e")})), invalidParameter)
		assert.Empty(t, q.receive(10))

		widest := `!"\~` + strings.Repeat("i", 124)
		sent := q.sendWith(message("body", widest, widest))
		got := q.next().Attributes
		assert.Equal(t, widest, got["MessageGroupId"])
		assert.Equal(t, widest, got["MessageDeduplicationId"])
		assert.Equal(t, *sent.SequenceNumber, got["SequenceNumber"])
		assert.Regexp(t, `^\d{20}$`, *sent.SequenceNumber)
	})

	run("a repeated id stores nothing for five minutes", func(t *tenant) {
		q := t.fifo(nil)
		first := q.sendWith(message("first", "g", "id"))
		require.NoError(t, q.delete(q.next()))
		t.age(280 * time.Second)

		repeat := q.sendWith(message("repeat", "another-group", "id"))
		assert.Equal(t, first.MessageId, repeat.MessageId)
		assert.Equal(t, first.SequenceNumber, repeat.SequenceNumber)
		assert.Equal(t, md5Of("repeat"), *repeat.MD5OfMessageBody)
		assert.Empty(t, q.receive(10))

		t.age(21 * time.Second)
		q.sendWith(message("later", "g", "id"))
		assert.Equal(t, "later", *q.next().Body)

		require.NoError(t, q.purge())
		q.sendWith(message("after a purge", "g", "id"))
		assert.Equal(t, "after a purge", *q.next().Body)
	})

	run("deduplication by content, in a batch and by group", func(t *tenant) {
		q := t.fifo(attributes{"DeduplicationScope": "messageGroup"})
		same := new("same")
		sent, err := q.sendBatch(
			entry{MessageBody: same, MessageGroupId: new("a")},
			entry{MessageBody: same, MessageGroupId: new("a"), MessageAttributes: values{"ignored": typed("String", "v")}},
			entry{MessageBody: same, MessageGroupId: new("b")},
		)
		require.NoError(t, err)
		require.Len(t, sent.Successful, 3)
		assert.Equal(t, sent.Successful[0].MessageId, sent.Successful[1].MessageId)
		got := q.receive(10)
		require.Len(t, got, 2)
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(*same))), got[0].Attributes["MessageDeduplicationId"])
	})

	run("an unfinished head blocks its group alone", func(t *tenant) {
		q := t.fifo(nil)
		q.sendTo("a", "a1", "a2", "a3")
		head := q.receive(2)
		require.Equal(t, []string{"a1", "a2"}, bodiesOf(head))
		q.sendTo("b", "b1")
		assert.Equal(t, []string{"b1"}, bodiesOf(q.receive(10)))

		require.NoError(t, q.hide(head[1], 0))
		assert.Empty(t, q.receive(10))
		require.NoError(t, q.delete(head[0]))
		again := q.receive(10)
		require.Equal(t, []string{"a2", "a3"}, bodiesOf(again))
		require.NoError(t, q.hide(again[0], 0))
		assert.Equal(t, []string{"a2"}, bodiesOf(q.receive(10)), "a receive stops at the first message in flight")
	})

	run("one group is emptied before the next", func(t *tenant) {
		q := t.fifo(nil)
		for _, body := range []string{"a1", "b1", "a2", "b2"} {
			q.sendTo(body[:1], body)
		}
		assert.Contains(t, []string{"a1 a2 b1", "b1 b2 a1"}, strings.Join(bodiesOf(q.receive(3)), " "))
	})

	run("the queue's delay holds", func(t *tenant) {
		q := t.fifo(attributes{"DelaySeconds": "100"})
		t.json("SendMessage", `{"QueueUrl": "`+q.name+`", "MessageBody": "late", "MessageGroupId": "g", "DelaySeconds": 0}`).ok()
		assert.Empty(t, q.receive(1))
		t.age(101 * time.Second)
		q.next()
	})

	run("a repeated attempt gets the same answer", func(t *tenant) {
		q := t.fifo(nil)
		q.sendTo("g", "one", "two")
		attempt := func(id string) []types.Message {
			return q.receiveWith(sqs.ReceiveMessageInput{MaxNumberOfMessages: 10, ReceiveRequestAttemptId: &id})
		}
		first := attempt("x")
		require.Len(t, first, 2)
		t.age(20 * time.Second)
		assert.Equal(t, first, attempt("x"))
		t.age(20 * time.Second)
		assert.Empty(t, attempt("y"), "the repeat restarted the timeout")

		require.NoError(t, q.delete(first[0]))
		assert.Empty(t, attempt("x"))
	})

	run("an attempt is forgotten after a change, or five minutes", func(t *tenant) {
		q := t.fifo(attributes{"VisibilityTimeout": "600"})
		attempt := func(id string) []types.Message {
			return q.receiveWith(sqs.ReceiveMessageInput{ReceiveRequestAttemptId: &id})
		}
		q.sendTo("a", "changed")
		require.NoError(t, q.hide(attempt("x")[0], 500))
		assert.Empty(t, attempt("x"))

		q.sendTo("b", "aged")
		require.Len(t, attempt("y"), 1)
		t.age(301 * time.Second)
		assert.Empty(t, attempt("y"))
	})

	run("sequence numbers grow within a group", func(t *tenant) {
		q := t.fifo(nil)
		first := q.sendWith(message("first", "g", "first"))
		sent, err := q.sendBatch(slices.Repeat([]entry{{MessageGroupId: new("g")}}, 10)...)
		require.NoError(t, err)
		numbers := []string{*first.SequenceNumber}
		for _, result := range sent.Successful {
			numbers = append(numbers, *result.SequenceNumber)
		}
		assert.Len(t, numbers, 11)
		assert.IsIncreasing(t, numbers)
	})

	run("order holds across nodes and consumers", func(t *tenant) {
		const groups, batches = 4, 8
		q := t.fifo(attributes{"VisibilityTimeout": "600"})
		want := map[string][]string{}
		for i := range batches {
			var batch []entry
			for j := range 10 {
				group, body := strconv.Itoa(j%groups), strconv.Itoa(i*10+j)
				batch, want[group] = append(batch, entry{MessageBody: &body, MessageGroupId: &group}), append(want[group], body)
			}
			require.NoError(t, errorOf(q.sendBatch(batch...)))
		}

		var (
			consumers sync.WaitGroup
			mu        sync.Mutex
			got       = map[string][]string{}
		)
		elsewhere := q.on(t.server.StartNode(t))
		for _, node := range slices.Repeat([]*queue{q, elsewhere}, 3) {
			consumers.Go(func() {
				// Whoever holds a group polls again after deleting, so the last to stop leaves nothing.
				for more := true; more; {
					messages, err := node.tryReceive(sqs.ReceiveMessageInput{
						MaxNumberOfMessages: 2, MessageSystemAttributeNames: []types.MessageSystemAttributeName{"MessageGroupId"},
					})
					more = assert.NoError(t, err) && len(messages) > 0
					for _, m := range messages {
						mu.Lock()
						got[m.Attributes["MessageGroupId"]] = append(got[m.Attributes["MessageGroupId"]], *m.Body)
						mu.Unlock()
						assert.NoError(t, node.delete(m))
					}
				}
			})
		}
		consumers.Wait()
		assert.Equal(t, want, got)
	})
}

func TestFairQueues(t *testing.T) {
	run := suite(t)

	run("a group neither orders nor blocks", func(t *tenant) {
		q := t.standard(nil)
		q.sendTo("customer", "same", "same")
		q.send("no group")
		groups := []string{q.next().Attributes["MessageGroupId"], q.next().Attributes["MessageGroupId"], q.next().Attributes["MessageGroupId"]}
		assert.ElementsMatch(t, []string{"customer", "customer", ""}, groups)
	})

	run("a quiet group passes a flood", func(t *tenant) {
		q := t.standard(attributes{"VisibilityTimeout": "600"})
		for range 30 {
			require.NoError(t, errorOf(q.sendBatch(slices.Repeat([]entry{{MessageGroupId: new("flood")}}, 10)...)))
		}
		for range 10 {
			require.Len(t, q.receive(10), 10)
		}
		q.sendTo("quiet", "let me through")
		assert.Contains(t, bodiesOf(q.receive(10)), "let me through")
		assert.Len(t, q.receive(10), 10, "the flood is still served when nobody else waits")
	})
}
