package queue

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/postgres/pgtest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// park starts a long poll, and returns once it waits.
func (n *node) park(ctx context.Context, name string) <-chan []Message {
	_, before := n.engine.Waiting()
	answer := make(chan []Message, 1)
	go func() {
		messages, _ := n.Receive(ctx, n.caller(), Named(name), ReceiveOptions{WaitSeconds: new(maxWait)})
		answer <- messages
	}()
	require.Eventually(n.t, func() bool { _, now := n.engine.Waiting(); return now > before }, deadline, tick)
	return answer
}

// closeGate names a table of one row, so that on Citus the lock is the worker's.
const closeGate = `SELECT pg_advisory_xact_lock(1) FROM "Pump"`

// gate stalls every statement that changes messages, until the returned function is called.
func (n *node) gate(t *testing.T) (entered func() bool, open func()) {
	t.Helper()
	n.exec(`CREATE FUNCTION tenant."gate"() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS
		'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END'`)
	n.exec(pgtest.WithTriggers(`CREATE TRIGGER gate BEFORE INSERT OR UPDATE ON tenant."Messages" EXECUTE FUNCTION tenant."gate"()`))
	return func() bool {
		return n.statistic(t, `SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
			WHERE NOT granted AND datname = current_database()`) > 0
	}, n.hold(t, closeGate)
}

// sendTogether makes the bodies' sends share one batch, and returns their errors.
func (n *node) sendTogether(t *testing.T, name string, messages []Outgoing) []error {
	t.Helper()
	entered, open := n.gate(t)
	var senders sync.WaitGroup
	senders.Go(func() { n.send(name, "first", "first") })
	require.Eventually(t, entered, deadline, tick)

	errs := make([]error, len(messages))
	for i, message := range messages {
		senders.Go(func() { _, errs[i] = n.Send(n.ctx, n.caller(), Named(name), message) })
	}
	require.Eventually(t, func() bool { writes, _ := n.engine.Waiting(); return writes == len(messages) }, deadline, tick)
	open()
	senders.Wait()
	return errs
}

func TestSendsThatArriveDuringACommitShareTheNext(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	messages := make([]Outgoing, 50)
	for i := range messages {
		messages[i].Body = fmt.Sprint(i)
	}
	require.Equal(t, make([]error, 50), n.sendTogether(t, "jobs", messages))
	require.Equal(t, 51, n.count("Messages"))
	require.Equal(t, 2, n.number(`SELECT count(DISTINCT xmin::text) FROM tenant."Messages"`))
}

func TestABadRequestFailsAlone(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs", attrManagedSSE, "false")
	n.exec(`ALTER TABLE tenant."Messages" ADD CHECK ("Body" <> 'poison')`)

	errs := n.sendTogether(t, "jobs", []Outgoing{{Body: "a"}, {Body: "poison"}, {Body: "b"}})
	require.NoError(t, errs[0])
	require.Error(t, errs[1])
	require.NoError(t, errs[2])
	require.ElementsMatch(t, []string{"first", "a", "b"}, bodies(n.receive("jobs", 10)))
}

func TestAHeldGroupStallsNoOther(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs.fifo")
	n.send("jobs.fifo", "held", "h1")
	release := n.hold(t, `SELECT FROM "MessageGroups" FOR UPDATE`)

	var blocked sync.WaitGroup
	blocked.Go(func() { n.send("jobs.fifo", "held", "h2") })
	n.send("jobs.fifo", "free", "f1", "f2")
	require.Equal(t, []string{"f1", "f2"}, bodies(n.receive("jobs.fifo", 10)))

	release()
	blocked.Wait()
	require.Equal(t, []string{"h1", "h2"}, bodies(n.receive("jobs.fifo", 10)))
}

// Background work and other nodes' sends lock what they leave visible.
func TestAShortPollWaitsOutALockOnItsMessage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, queue, group, locked string }{
		{"standard", "jobs", "", "Messages"}, {"fair", "jobs", "g", "Messages"}, {"FIFO", "jobs.fifo", "g", "MessageGroups"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			n := newNode(t)
			n.create(c.queue)
			n.send(c.queue, c.group, "visible")
			release := n.hold(t, `SELECT FROM "`+c.locked+`" FOR UPDATE`)
			require.Empty(t, n.receive(c.queue, 10), "a lock that stays does not hold the poll for ever")

			var holder sync.WaitGroup
			defer holder.Wait()
			holder.Go(func() { time.Sleep(100 * time.Millisecond); release() })
			require.Equal(t, []string{"visible"}, bodies(n.receive(c.queue, 10)))
		})
	}
}

func TestMessagesTakenForACallerWhoHungUpAreReleased(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"jobs", "jobs.fifo"} {
		n := newNode(t)
		n.create(name)
		n.send(name, "g", "precious")
		entered, open := n.gate(t)

		ctx, hangUp := context.WithCancel(n.ctx)
		answer := n.park(ctx, name)
		require.Eventually(t, entered, deadline, tick)
		hangUp()
		open()
		require.Empty(t, <-answer)

		got := n.receive(name, 1)
		require.Equal(t, []string{"precious"}, bodies(got))
		require.Equal(t, 1, got[0].ReceiveCount)
	}
}

func TestALateCommitBehindTheMarkIsFound(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	commit := n.hold(t, `INSERT INTO "Messages" ("QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "Body")
		SELECT "Id", now(), now(), gen_random_uuid(), false, 'late' FROM "Queues"`)
	n.send("jobs", "", "prompt")
	require.Equal(t, []string{"prompt"}, bodies(n.receive("jobs", 10)))
	commit()
	require.Equal(t, []string{"late"}, bodies(n.receive("jobs", 10)))
}

func TestWhatWakesALongPoll(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"jobs", "jobs.fifo"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNode(t)
			n.slowPoll = time.Hour
			n.restart()
			peer := n.peer(t)
			n.create(name)
			woken := func(answer <-chan []Message, body string) Message {
				got := <-answer
				require.Equal(t, []string{body}, bodies(got))
				return got[0]
			}

			answer := n.park(n.ctx, name)
			n.send(name, "g", "local")
			n.remove(name, woken(answer, "local"))

			answer = n.park(n.ctx, name)
			peer.send(name, "g", "remote")
			message := woken(answer, "remote")

			for _, timeout := range []int{0, 1} {
				answer = n.park(n.ctx, name)
				require.NoError(t, peer.change(name, message.ReceiptHandle, timeout))
				message = woken(answer, "remote")
			}

			answer = n.park(n.ctx, name)
			n.EndPolls()
			require.Empty(t, <-answer)
		})
	}
}

func TestTheSlowPollStandsBehindNotifications(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	answer := n.park(n.ctx, "jobs")
	n.fill("jobs", 1, "NULL")
	require.Len(t, <-answer, 1)
}

func TestAShortPollEndsWhileOthersKeepWriting(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs.fifo")
	n.send("jobs.fifo", "g", "head")
	handle := n.receive("jobs.fifo", 1)[0].ReceiptHandle

	ctx, stop := context.WithCancel(n.ctx)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for ctx.Err() == nil {
				assert.NoError(t, n.change("jobs.fifo", handle, 60))
			}
		})
	}
	start := time.Now()
	require.Empty(t, n.receive("jobs.fifo", 1))
	require.Less(t, time.Since(start), 5*time.Second)
	stop()
	writers.Wait()
}

func TestQueuesThatAreEachOthersDeadLetterQueueDeliverInTurn(t *testing.T) {
	t.Parallel()
	for _, kind := range [][2]string{{"", ""}, {"", "g"}, {".fifo", "g"}} {
		n, names := newNode(t), []string{"a" + kind[0], "b" + kind[0], "c" + kind[0]}
		for _, name := range names {
			n.create(name)
		}
		for i, name := range names {
			require.NoError(t, n.SetAttributes(n.ctx, n.caller(), Named(name), map[string]string{attrRedrive: redriveTo(names[(i+1)%3], 1)}))
		}
		n.send(names[0], kind[1], "poison")
		for i := range 7 {
			options := ReceiveOptions{VisibilityTimeout: new(0)}
			got := n.receiveWith(names[i%3], options)
			require.Len(t, got, 1)
			require.Equal(t, i+1, got[0].ReceiveCount)
			require.Empty(t, n.receiveWith(names[i%3], options))
		}
	}
}

func TestLargeMessagesAreReadOnlyOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"jobs", "jobs.fifo"} {
		n, asked, room := newNode(t), 0, assert.AnError
		n.reserve = func(_ context.Context, bytes int) error { asked += bytes; return room }
		n.restart()
		n.create(name)
		large := outgoing(name, "g", "large")
		large.Body = strings.Repeat("x", 500_000)
		_, err := n.Send(n.ctx, n.caller(), Named(name), large)
		require.NoError(t, err)
		n.send(name, "g", "small")

		_, err = n.Receive(n.ctx, n.caller(), Named(name), ReceiveOptions{MaxMessages: new(10)})
		require.ErrorIs(t, err, room)
		require.Greater(t, asked, len(large.Body))

		room = nil
		got := n.receive(name, 10)
		require.ElementsMatch(t, []string{large.Body, "small"}, bodies(got))
		require.Equal(t, 1, got[0].ReceiveCount, "the refused receive does not count")
	}
}

func TestQueuesAndTenantsShareACommitAndFailAlone(t *testing.T) {
	t.Parallel()
	n := newCountedNodeOn(t, pgtest.NewEmptyDatabase(t)) // never on Citus, where each tenant commits alone
	var tenants []*node
	for range 3 {
		other, scope := *n, pgtest.NewScope(t, n.db)
		other.tenant = &identity.Tenant{ID: scope.ID(), AccountID: account, Scope: scope}
		other.create("a", attrManagedSSE, "false")
		other.create("b")
		tenants = append(tenants, &other)
	}
	n.create("first")
	entered, open := n.gate(t)
	sendAll := func(body func(tenant int) string) (errs [3][2]error) {
		var senders sync.WaitGroup
		senders.Go(func() { n.send("first", "", "first") })
		require.Eventually(t, entered, deadline, tick)
		for i, tenant := range tenants {
			for j, name := range []string{"a", "b"} {
				senders.Go(func() { _, errs[i][j] = tenant.Send(n.ctx, tenant.caller(), Named(name), Outgoing{Body: body(i)}) })
			}
		}
		require.Eventually(t, func() bool { writes, _ := n.engine.Waiting(); return writes == 6 }, deadline, tick)
		open()
		senders.Wait()
		return errs
	}

	require.Zero(t, sendAll(strconv.Itoa))
	const transactions = `SELECT min(xmin::text::int) + max(xmin::text::int) FROM tenant."Messages"`
	shared := tenants[0].number(transactions)
	for i, tenant := range tenants {
		require.Equal(t, shared, tenant.number(transactions))
		require.Equal(t, []string{strconv.Itoa(i)}, bodies(tenant.receive("b", 10)))
	}

	tenants[1].exec(`ALTER TABLE tenant."Messages" ADD CHECK ("Body" <> 'poison')`)
	open = n.hold(t, closeGate)
	errs := sendAll(func(int) string { return "poison" })
	require.Error(t, errs[1][0])
	errs[1][0] = nil
	require.Zero(t, errs)
}

func TestAWaitForRoomDoesNotShortenTheTimeout(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	peer, meanwhile := n.peer(t), func() {}
	n.reserve = func(context.Context, int) error { time.Sleep(1100 * time.Millisecond); meanwhile(); return nil }
	n.restart()
	n.create("jobs")
	n.send("jobs", "", strings.Repeat("x", 100_000))

	got := n.receiveWith("jobs", ReceiveOptions{VisibilityTimeout: new(600)})
	require.Equal(t, 1, n.number(`SELECT count(*) FROM tenant."Messages" WHERE "VisibleAt" > "ReceivedAt" + '601 s'`))

	require.NoError(t, n.change("jobs", got[0].ReceiptHandle, 0))
	meanwhile = func() { require.Len(t, peer.receive("jobs", 1), 1) }
	require.Empty(t, n.receiveWith("jobs", ReceiveOptions{VisibilityTimeout: new(1)}), "another has it by now")
}
