package sqstest

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/accounts/identity"
)

func (t *tenant) change(change identity.TenantChange) {
	t.Helper()
	require.NoError(t, errorOf(t.server.Identity.ChangeTenant(t.Context(), identity.Operator(t.key.Tenant), change)))
}

func (t *tenant) exec(sql string) {
	t.Helper()
	require.NoError(t, errorOf(t.database().Exec(t.Context(), strings.ReplaceAll(sql, "tenant.", t.key.Tenant.Schema()+"."))))
}

// openTo lets another tenant do everything that a policy can allow.
func (q *queue) openTo(guest *tenant) *queue {
	require.NoError(q.t, q.set(attributes{"Policy": `{"Statement":[{"Effect":"Allow","Action":"*","Principal":{"AWS":"` + guest.key.Tenant.AccountID + `"}}]}`}))
	return q.as(guest)
}

func (q *queue) offer(body string) error {
	return errorOf(q.trySend(sqs.SendMessageInput{MessageBody: &body}))
}

func TestTheStorageLimit(t *testing.T) {
	run := rawSuite(t)
	kilobyte := strings.Repeat("x", 1000)

	run("refuses every send past it, until there is room", func(t *tenant) {
		q, news := t.standard(inTheClear(nil)), t.topic("", nil)
		guest, neighbours, conn := q.openTo(t.neighbour()), t.neighbour().standard(nil), t.database()
		news.subscribe(q, rawDelivery)
		t.change(identity.TenantChange{MaxBytes: new(int64(3000))})
		q.send(kilobyte, kilobyte, kilobyte)

		awaitRefusal := func(q *queue) { // a measurement can miss a send that is being committed
			t.eventually("a send is refused", func() bool { return q.offer("one more") != nil })
			t.refused(q.offer("one more"), "OverLimit")
		}
		awaitRefusal(q)
		t.refused(errorOf(q.sendBatch(entry{Id: new("1"), MessageBody: new("b")})), "OverLimit")
		t.refused(guest.offer("a guest's"), "OverLimit")
		assert.ErrorContains(t, errorOf(news.tryPublish(sns.PublishInput{Message: new("news")})), "OverLimit")
		awaitRefusal(q.on(t.server.StartNode(t)))
		neighbours.send(kilobyte)
		t.eventually("sqs_send is refused", func() bool {
			return strings.Contains(fmt.Sprint(errorOf(q.sendInSQL(conn, "'x'"))), "OverLimit")
		})

		for range 2 {
			require.NoError(t, q.delete(q.next()))
		}
		t.eventually("a delete makes room", func() bool { return q.offer(kilobyte) == nil })
		require.NoError(t, q.purge())
		t.eventually("a purge makes room", func() bool { return q.offer(kilobyte) == nil })
		t.eventually("also for sqs_send", func() bool { return errorOf(q.sendInSQL(conn, "'x'")) == nil })
	})

	run("counts what is sent in SQL alone", func(t *tenant) {
		q, conn := t.standard(inTheClear(nil)), t.database()
		t.change(identity.TenantChange{MaxBytes: new(int64(3000))})
		flood := fmt.Sprintf(`SELECT %s.sqs_send('%s', '%s') FROM generate_series(1, 4)`, t.key.Tenant.Schema(), q.name, kilobyte)
		require.ErrorContains(t, errorOf(conn.Exec(t.Context(), flood)), "OverLimit")
		q.awaitDepth(0, 0, 0)
		t.eventually("sqs_send is refused", func() bool {
			return strings.Contains(fmt.Sprint(errorOf(q.sendInSQL(conn, "'"+kilobyte+"'"))), "OverLimit")
		})

		t.change(identity.TenantChange{MaxBytes: new(int64(0))})
		require.NoError(t, errorOf(conn.Exec(t.Context(), flood)))
		q.send(kilobyte)
	})

	run("lets more than itself pass through", func(t *tenant) {
		q := t.standard(nil)
		t.change(identity.TenantChange{MaxBytes: new(int64(3000))})
		for range 10 {
			t.eventually("there is room", func() bool { return q.offer(kilobyte) == nil })
			require.NoError(t, q.delete(q.next()))
		}
	})
}

func TestTheRateLimit(t *testing.T) {
	run := rawSuite(t)
	ways := map[string]func(*tenant) func() error{
		"SQS": func(t *tenant) func() error {
			q := t.standard(nil)
			return func() error { return q.offer("m") }
		},
		"SNS": func(t *tenant) func() error {
			news := t.topic("", nil)
			return func() error { return errorOf(news.tryPublish(sns.PublishInput{Message: new("m")})) }
		},
		"another account": func(t *tenant) func() error {
			q := t.standard(nil).openTo(t.neighbour())
			return func() error { return q.offer("m") }
		},
		"sqs_send": func(t *tenant) func() error {
			q, conn := t.standard(inTheClear(nil)), t.database()
			return func() error { return errorOf(q.sendInSQL(conn, "'m'")) }
		},
	}
	for way, prepare := range ways {
		run("holds for "+way, func(t *tenant) {
			const limit = 3
			call := prepare(t)
			t.change(identity.TenantChange{MaxRate: new(limit)})
			began, allowed := time.Now(), 0
			for refused := 0; refused < 20 || allowed <= limit; time.Sleep(time.Millisecond) {
				require.Less(t, time.Since(began), time.Minute)
				if err := call(); err == nil {
					allowed++
				} else if refused++; !assert.ErrorContains(t, err, "RequestThrottled") {
					return
				}
			}
			assert.LessOrEqual(t, float64(allowed), limit*(1+time.Since(began).Seconds()))

			t.change(identity.TenantChange{MaxRate: new(0)})
			for range 4 * limit {
				require.NoError(t, call())
			}
		})
	}

	run("holds over two nodes, and is whole on either", func(t *tenant) {
		const limit = 20
		here := t.standard(nil)
		there := here.on(t.server.StartNode(t))
		t.change(identity.TenantChange{MaxRate: new(limit)})
		// share presses for a second, and returns what got through as a share of the limit. It is NaN unless every node refused some.
		share := func(nodes ...*queue) float64 {
			began, allowed, refused := time.Now(), 0.0, map[*queue]bool{}
			for ; time.Since(began) < time.Second; time.Sleep(10 * time.Millisecond) {
				for _, q := range nodes {
					if err := q.offer("m"); err == nil {
						allowed++
					} else {
						refused[q] = assert.ErrorContains(t, err, "RequestThrottled")
					}
				}
			}
			if len(refused) < len(nodes) {
				return math.NaN()
			}
			return allowed / limit / time.Since(began).Seconds()
		}
		t.eventually("the nodes share the rate", func() bool { return math.Abs(share(here, there)-1) <= 0.25 })
		t.eventually("one node has all of it", func() bool { return math.Abs(share(there)-1) <= 0.25 })
	})
}

func TestSuspension(t *testing.T) {
	run := rawSuite(t)

	run("refuses the tenant and its guests on every node", func(t *tenant) {
		q, news := t.standard(inTheClear(nil)), t.topic("", nil)
		guest, elsewhere := q.openTo(t.neighbour()), q.on(t.server.StartNode(t))
		elsewhere.send("before")
		t.change(identity.TenantChange{Suspended: new(true)})

		t.eventually("the other node follows", func() bool { return errorOf(elsewhere.t.sqs.ListQueues(t.Context(), &sqs.ListQueuesInput{})) != nil })
		for _, err := range []error{q.offer("m"), elsewhere.purge(), guest.offer("m"), errorOf(guest.tryReceive(sqs.ReceiveMessageInput{}))} {
			t.refused(err, denied)
			assert.ErrorContains(t, err, "suspended")
		}
		assert.ErrorContains(t, errorOf(news.tryPublish(sns.PublishInput{Message: new("m")})), "suspended")
		assert.ErrorContains(t, errorOf(q.sendInSQL(t.database(), "'m'")), "suspended")
		t.refused(q.as(t.neighbour()).offer("a stranger learns nothing"), noQueue)

		t.change(identity.TenantChange{Suspended: new(false)})
		assert.Equal(t, []string{"before"}, bodiesOf(q.receive(10)))
	})

	run("lets no message expire, and brings none back", func(t *tenant) {
		brief := attributes{"MessageRetentionPeriod": "600"}
		standard, fifo := t.standard(brief), t.fifo(brief)
		standard.send("expired")
		t.age(11 * time.Minute)
		standard.send("kept")
		fifo.sendTo("g", "first", "second")
		sent := time.Now()

		t.change(identity.TenantChange{Suspended: new(true)})
		t.exec(`UPDATE control.tenants SET suspended_at = suspended_at - interval '1 day' WHERE id = '` + t.key.Tenant.ID.String() + `';
			UPDATE tenant."Messages" SET "SentAt" = (SELECT "SentAt" - interval '1 day'), "VisibleAt" = (SELECT "VisibleAt" - interval '1 day')`)
		t.change(identity.TenantChange{Suspended: new(false)})

		got := standard.receiveWith(sqs.ReceiveMessageInput{MaxNumberOfMessages: 10, MessageSystemAttributeNames: []types.MessageSystemAttributeName{"All"}})
		require.Equal(t, []string{"kept"}, bodiesOf(got))
		var millis int64
		require.NoError(t, errorOf(fmt.Sscan(got[0].Attributes["SentTimestamp"], &millis)))
		assert.WithinDuration(t, sent.Add(-24*time.Hour), time.UnixMilli(millis), time.Minute)
		assert.Equal(t, []string{"first", "second"}, bodiesOf(fifo.receive(10)))
	})
}
