package sqstest

import (
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

func TestTwoNodes(t *testing.T) {
	rawSuite(t)("agree", func(t *tenant) {
		other := t.server.StartNode(t)

		t.step("on a queue's life", func(t *tenant) {
			there := (&queue{t: t, url: new("life")}).on(other)
			t.refused(errorOf(there.trySend(sqs.SendMessageInput{})), noQueue)

			q := t.named("life", nil)
			there.send("the refusal was not remembered")
			require.NoError(t, there.delete(q.next()))

			there.send("purged")
			require.NoError(t, q.purge())
			assert.Empty(t, there.receive(10))

			require.NoError(t, q.set(attributes{"MaximumMessageSize": "1024"}))
			assert.Equal(t, attributes{"MaximumMessageSize": "1024"}, there.get("MaximumMessageSize"))

			q.remove()
			t.eventually("the other node refuses sends", func() bool { return errorOf(there.trySend(sqs.SendMessageInput{})) != nil })
		})

		t.step("on what a short poll sees", func(t *tenant) {
			for _, q := range []*queue{t.standard(nil), t.fifo(nil)} {
				there := q.on(other)
				for _, body := range []string{"a", "b", "c"} {
					require.Empty(t, there.receive(1))
					q.sendTo("g", body)
					require.NoError(t, q.hide(there.next(), 0))
					require.NoError(t, q.delete(there.next()))
				}
			}
		})

		t.step("on deduplication and receive attempts", func(t *tenant) {
			q := t.fifo(nil)
			there := q.on(other)
			var senders sync.WaitGroup
			for _, node := range []*queue{q, there, q, there, q, there} {
				senders.Go(func() { assert.NoError(t, errorOf(node.trySend(sqs.SendMessageInput{MessageGroupId: new("g")}))) })
			}
			senders.Wait()

			attempt := func(node *queue) []types.Message {
				return node.receiveWith(sqs.ReceiveMessageInput{MaxNumberOfMessages: 10, ReceiveRequestAttemptId: new("x")})
			}
			first := attempt(q)
			assert.Len(t, first, 1)
			assert.Equal(t, first, attempt(there))
		})
	})
}

func TestAFloodLeavesConnectionsForOtherTenants(t *testing.T) {
	const share = 2 // half the pool
	rawSuite(t, apptest.Settings{"SLUICE_DB_POOL_SIZE": "4"})("flood", func(t *tenant) {
		quiet := t.neighbour().standard(nil)

		// Behind the lock, each of the flood's requests keeps the connection that it gets.
		lock, observer := t.database(), t.database()
		_, err := lock.Exec(t.Context(), `BEGIN; LOCK "Queues"`)
		require.NoError(t, err)
		stuck := func() (count int) {
			const sql = `SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = '"Queues"'::regclass
				AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
			require.NoError(t, observer.QueryRow(t.Context(), sql).Scan(&count))
			return count
		}
		var flood sync.WaitGroup
		for range 40 {
			flood.Go(func() { _, _ = t.sqs.ListQueues(t.Context(), &sqs.ListQueuesInput{}) }) // it may time out
		}
		t.eventually("the flood holds its share", func() bool { return stuck() >= share })

		quiet.send("served")
		require.NoError(t, quiet.delete(quiet.next()))
		assert.Equal(t, share, stuck())

		_, err = lock.Exec(t.Context(), "COMMIT")
		require.NoError(t, err)
		flood.Wait()
	})
}
