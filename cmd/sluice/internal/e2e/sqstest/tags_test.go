package sqstest

import (
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (q *queue) tag(key, value string) error {
	return errorOf(q.t.sqs.TagQueue(q.t.Context(), &sqs.TagQueueInput{QueueUrl: q.url, Tags: attributes{key: value}}))
}

func TestTagsThatChangeAQueue(t *testing.T) {
	run := rawSuite(t)

	run("a bad value is refused by name", func(t *tenant) {
		q := t.standard(nil)
		for _, tag := range [][2]string{
			{"sluice:paused", "yes"}, {"sluice:long-delays", "1"}, {"sluice:push", "ftp://example.com"}, {"sluice:push", "http://127.0.0.1:1/"}, {"sluice:push-concurrency", "0"},
		} {
			err := q.tag(tag[0], tag[1])
			t.refused(err, invalidParameter, tag)
			assert.ErrorContains(t, err, tag[0])
		}
	})

	run("a paused queue takes sends, and holds them until it is resumed", func(t *tenant) {
		for _, q := range []*queue{t.standard(nil), t.fifo(nil)} {
			require.NoError(t, q.tag("sluice:paused", "true"))
			q.sendTo("g", "held")
			assert.Empty(t, q.receive(10))
			polled := make(chan []string)
			go func() {
				got, _ := q.tryReceive(sqs.ReceiveMessageInput{WaitTimeSeconds: 20})
				polled <- bodiesOf(got)
			}()
			assert.Empty(t, q.receiveWith(sqs.ReceiveMessageInput{WaitTimeSeconds: 1}))
			q.awaitDepth(1, 0, 0)

			require.NoError(t, q.tag("sluice:paused", "false"))
			assert.Equal(t, []string{"held"}, <-polled)
		}
	})

	run("a long delay may reach the retention period, and does not use it up", func(t *tenant) {
		const day = 86400
		q := t.standard(inTheClear(attributes{"MessageRetentionPeriod": strconv.Itoa(day)}))
		t.refused(errorOf(q.trySend(sqs.SendMessageInput{DelaySeconds: 901})), invalidParameter)
		t.refused(q.set(attributes{"DelaySeconds": "901"}), "InvalidAttributeValue")
		require.Error(t, errorOf(q.sendInSQL(t.database(), "'in SQL', 901")))

		require.NoError(t, q.tag("sluice:long-delays", "true"))
		t.refused(errorOf(q.trySend(sqs.SendMessageInput{DelaySeconds: day + 1})), invalidParameter)
		q.sendWith(sqs.SendMessageInput{MessageBody: new("tomorrow"), DelaySeconds: day})
		require.NoError(t, errorOf(q.sendInSQL(t.database(), "'in SQL', 86400")))
		t.age(23 * time.Hour)
		q.awaitDepth(0, 0, 2)

		t.age(2 * time.Hour)
		got := q.receive(10)
		require.ElementsMatch(t, []string{"tomorrow", "in SQL"}, bodiesOf(got))
		for _, m := range got {
			sent, _ := strconv.ParseInt(m.Attributes["SentTimestamp"], 10, 64)
			assert.WithinDuration(t, time.Now().Add(-25*time.Hour), time.UnixMilli(sent), 10*time.Minute)
		}
	})
}
