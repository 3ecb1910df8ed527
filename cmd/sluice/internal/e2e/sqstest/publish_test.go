package sqstest

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

func TestPublish(t *testing.T) {
	run := rawSuite(t)

	run("delivers an envelope, or the message as it is", func(t *tenant) {
		const body = "чай <&> \"\\ \u2028"
		p := t.topic("", nil)
		wrapped, bare := p.feed(nil), p.feed(rawDelivery)
		id := p.publishWith(sns.PublishInput{Message: new(body), Subject: new("Hi"), MessageAttributes: ofKind("order")}).MessageId

		assert.Subset(t, wrapped.nextEnvelope(), map[string]any{
			"Type": "Notification", "MessageId": *id, "TopicArn": *p.arn, "Subject": "Hi", "Message": body,
			"MessageAttributes": map[string]any{"kind": map[string]any{"Type": "String", "Value": "order"}},
		})
		got := bare.next()
		assert.Equal(t, body, *got.Body)
		assert.Equal(t, "order", *got.MessageAttributes["kind"].StringValue)

		p.publishWith(sns.PublishInput{Message: new(`{"default":"any","sqs":"own"}`), MessageStructure: new("json")})
		assert.Equal(t, []string{"own"}, bare.bodies())
	})

	run("filters on attributes or on the body", func(t *tenant) {
		p, orders := t.topic("", nil), t.standard(nil)
		subscription := p.subscribe(orders, attributes{"RawMessageDelivery": "true", "FilterPolicy": `{"kind":["order"]}`})
		large := p.feed(attributes{"RawMessageDelivery": "true", "FilterPolicyScope": "MessageBody", "FilterPolicy": `{"sum":[{"numeric":[">",9]}]}`})
		p.publishWith(sns.PublishInput{Message: new(`{"sum":1}`), MessageAttributes: ofKind("order")})
		p.publishWith(sns.PublishInput{Message: new(`{"sum":10}`), MessageAttributes: ofKind("refund")})
		p.publish("no JSON")
		assert.Equal(t, [][]string{{`{"sum":1}`}, {`{"sum":10}`}}, [][]string{orders.bodies(), large.bodies()})

		require.NoError(t, errorOf(p.sns.SetSubscriptionAttributes(t.Context(),
			&sns.SetSubscriptionAttributesInput{SubscriptionArn: subscription, AttributeName: new("FilterPolicy"), AttributeValue: new("{}")})))
		p.publish("anything")
		assert.Equal(t, []string{"anything"}, orders.bodies())
	})

	run("wakes the long polls of all its queues", func(t *tenant) {
		p := t.topic("", nil)
		var polls sync.WaitGroup
		for range 3 {
			q := p.feed(rawDelivery)
			polls.Go(func() {
				got, _ := q.tryReceive(sqs.ReceiveMessageInput{WaitTimeSeconds: 20})
				assert.Len(t, got, 1)
			})
		}
		p.feed(rawDelivery).receiveWith(sqs.ReceiveMessageInput{WaitTimeSeconds: 1}) // by now they wait
		p.publish("wake")
		polls.Wait()
	})

	for name, given := range map[string]attributes{"": nil, ".fifo": {"FifoTopic": "true", "ContentBasedDeduplication": "true"}} {
		run("reaches all of its queues or none"+name, func(t *tenant) {
			own := apptest.Start(t) // the failure below is logged as an error
			t = t.at(own, own.NewTenant(t))
			p, small, failing := t.topic(name, given), t.standard(attributes{"MaximumMessageSize": "1024"}), t.standard(nil)
			first := p.feed(rawDelivery)
			p.subscribe(small, rawDelivery)
			p.subscribe(failing, rawDelivery)
			last := p.feed(rawDelivery)
			message := sns.PublishInput{Message: new(strings.Repeat("x", 1025)), MessageGroupId: new("g")}
			t.refusedBySNS(errorOf(p.tryPublish(message)), "400 InvalidParameter "+small.name)

			conn := t.database()
			var id int64
			require.NoError(t, conn.QueryRow(t.Context(), `SELECT "Id" FROM "Queues" WHERE "Name" = $1`, failing.name).Scan(&id))
			_, err := conn.Exec(t.Context(), fmt.Sprintf(`ALTER TABLE "Messages" ADD CONSTRAINT broken CHECK ("QueueId" <> %d)`, id))
			require.NoError(t, err)
			message.Message = new("fits")
			t.refusedBySNS(errorOf(p.tryPublish(message)), "500 InternalFailure")
			assert.Empty(t, append(first.bodies(), last.bodies()...))

			_, err = conn.Exec(t.Context(), `ALTER TABLE "Messages" DROP CONSTRAINT broken`)
			require.NoError(t, err)
			p.publishWith(message)
			for _, q := range []*queue{first, small, failing, last} {
				assert.Equal(t, []string{"fits"}, q.bodies())
			}
		})
	}

	run("leaves out a queue that denies it or is gone, and says so", func(t *tenant) {
		p, denying, gone, dead := t.topic("", nil), t.standard(nil), t.standard(nil), t.standard(nil)
		open := p.feed(rawDelivery)
		denied := p.subscribe(denying, rawDelivery)
		orphan := p.subscribe(gone, attributes{"RawMessageDelivery": "true", "RedrivePolicy": `{"deadLetterTargetArn":"` + dead.arn() + `"}`})
		denying.setPolicy(deny("sqs:SendMessage"))
		gone.remove()
		p.publish("hello")
		assert.Equal(t, [][]string{{"hello"}, {}, {"hello"}}, [][]string{open.bodies(), denying.bodies(), dead.bodies()})
		assert.Contains(t, p.subscription(denied)["DeliveryProblem"], "explicit Deny")
		assert.Contains(t, p.subscription(orphan)["DeliveryProblem"], "does not exist")
	})

	run("reaches another tenant's queue only as its policy allows", func(t *tenant) {
		p, theirs := t.topic("", nil), t.neighbour().standard(nil)
		p.subscribe(theirs, rawDelivery)
		p.publish("uninvited")
		theirs.setPolicy(allow(t.key.Tenant.AccountID, "sqs:SendMessage"))
		p.publish("invited")
		assert.Equal(t, []string{"invited"}, theirs.bodies())
	})

	run("keeps a FIFO topic's order, and drops its duplicates", func(t *tenant) {
		p, ordered := t.topic(".fifo", attributes{"FifoTopic": "true"}), t.fifo(nil)
		p.subscribe(ordered, rawDelivery)
		plain := p.feed(rawDelivery)
		t.refusedBySNS(errorOf(p.tryPublish(sns.PublishInput{Message: new("a"), MessageDeduplicationId: new("a")})), "400 InvalidParameter MessageGroupId")
		t.refusedBySNS(errorOf(p.tryPublish(sns.PublishInput{Message: new("a"), MessageGroupId: new("g")})), "400 InvalidParameter MessageDeduplicationId")

		batch := &sns.PublishBatchInput{TopicArn: p.arn}
		for i, body := range []string{"a", "b", "a", "c"} {
			batch.PublishBatchRequestEntries = append(batch.PublishBatchRequestEntries,
				snstypes.PublishBatchRequestEntry{Id: new(fmt.Sprint(i)), Message: &body, MessageGroupId: new("g"), MessageDeduplicationId: &body})
		}
		published, err := p.sns.PublishBatch(t.Context(), batch)
		require.NoError(t, err)
		require.Len(t, published.Successful, 4)
		again := p.publishWith(sns.PublishInput{Message: new("b again"), MessageGroupId: new("g"), MessageDeduplicationId: new("b")})
		assert.Equal(t, published.Successful[1].MessageId, again.MessageId)
		assert.Less(t, *published.Successful[0].SequenceNumber, *published.Successful[1].SequenceNumber)
		assert.Equal(t, []string{"a", "b", "c"}, ordered.bodies())
		assert.ElementsMatch(t, []string{"a", "b", "c"}, plain.bodies())
	})

	run("takes effect and is billed once for an operation id", func(t *tenant) {
		p := t.topic("", nil)
		first, second := p.feed(rawDelivery), p.feed(rawDelivery)
		once := p.as(t, sns.WithAPIOptions(smithyhttp.SetHeaderValue("X-Operation-Id", newOperationID())))
		message := sns.PublishInput{Message: new("once")}
		original, retried := once.publishWith(message), once.publishWith(message)
		assert.Equal(t, original.MessageId, retried.MessageId)
		t.refusedBySNS(errorOf(once.tryPublish(sns.PublishInput{Message: new("other")})), "409 OperationIdConflict")
		assert.Equal(t, [][]string{{"once"}, {"once"}}, [][]string{first.bodies(), second.bodies()})
		require.NoError(t, t.server.Billing.Flush(t.Context()))
		assert.EqualValues(t, 1, t.billed("Publish"))
	})

	run("sees at once what another node has subscribed or created", func(t *tenant) {
		p := t.topic("", nil)
		there := p.as(t.at(t.server.StartNode(t), t.key))
		for i := range 10 {
			there.publish("before")
			name := fmt.Sprint("late-", i)
			require.NoError(t, errorOf(p.trySubscribe("arn:aws:sqs:us-east-1:"+t.key.Tenant.AccountID+":"+name, rawDelivery)))
			there.publish("before its queue")
			q := t.named(name, nil)
			there.publish("after")
			assert.Equal(t, []string{"after"}, q.bodies())
		}
	})
}
