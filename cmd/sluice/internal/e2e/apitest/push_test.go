package apitest

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

// newQueue takes attributes and tags as the members of JSON objects, and returns the queue's ARN.
func (d desk) newQueue(name, attributes, tags string) string {
	d.t.Helper()
	return d.must(201, "POST /api/queues", fmt.Sprintf(`{"name":%q,"attributes":{%s},"tags":{%s}}`, name, attributes, tags)).field("arn")
}

func pushTo(hook *hookMock) string { return `"sluice:push":"` + hook.url + `/secret-path"` }

func redriveTo(arn string, receives int) string {
	return fmt.Sprintf(`"RedrivePolicy":%q`, fmt.Sprintf(`{"deadLetterTargetArn":%q,"maxReceiveCount":%d}`, arn, receives))
}

func (d desk) enqueue(name string, bodies ...string) {
	d.t.Helper()
	for _, body := range bodies {
		d.call("POST /api/queues/"+name+"/messages", fields{"body": body})
	}
}

func (d desk) awaitQueue(name, has string) {
	d.t.Helper()
	d.eventually(name+" has "+has, func() bool { return strings.Contains(d.do("GET /api/queues/"+name).text, has) })
}

const emptyQueue = `"visible":0,"inFlight":0,"delayed":0`

func TestPushPostsASignedMessageAndDeletesIt(t *testing.T) {
	t.Parallel()
	d, hook := newDesk(t, loopbackHooks), newHookMock(t, nil)
	arn := d.newQueue("jobs", `"SqsManagedSseEnabled":"false"`, "")
	d.enqueue("jobs", "from before the tag")
	d.call("POST /api/queues/jobs/tags", `{"tags":{`+pushTo(hook)+`}}`)
	hook.await(t, 1)

	id := d.call("POST /api/queues/jobs/messages", `{"body":"{\"чай\": 1}","attributes":[{"name":"note","dataType":"String","stringValue":"a\r\nX-Evil: é"}]}`).field("id")
	call := hook.await(t, 2)[1]
	assert.Equal(t, `{"чай": 1}`, string(call.body)) // byte for byte
	assert.Subset(t, call.header, http.Header{
		"Content-Type": {"application/json"}, "X-Message-Id": {id}, "X-Queue-Arn": {arn}, "X-Receive-Count": {"1"},
		"X-Message-Attribute-Note": {"a%0D%0AX-Evil: %C3%A9"},
		"Webhook-Signature":        {signatureOf(t, call, d.call("GET /api/queues/jobs/push").field("secret"))},
	})
	d.awaitQueue("jobs", emptyQueue)

	d.newQueue("outbox", `"SqsManagedSseEnabled":"false"`, pushTo(hook))
	d.psql(`SELECT sqs_send('outbox', 'from SQL')`)
	assert.Equal(t, "from SQL", string(hook.await(t, 3)[2].body))
	assert.NotContains(t, d.call("GET /api/audit").text, "secret-path")
}

func TestAFailedPushBacksOffAndIsDeadLettered(t *testing.T) {
	t.Parallel()
	var times inbox[time.Time]
	d := newDesk(t, loopbackHooks).english()
	hook := newHookMock(t, func(hookCall) int { times.add(time.Now()); return 500 })
	d.newQueue("jobs", redriveTo(d.newQueue("dead", "", ""), 3), pushTo(hook))
	d.enqueue("jobs", "poison")

	d.awaitQueue("dead", `"visible":1`)
	at := times.all()
	require.Len(t, at, 3)
	assert.Greater(t, at[1].Sub(at[0]), 900*time.Millisecond)
	assert.Greater(t, at[2].Sub(at[1]), 1900*time.Millisecond)
	assert.Contains(t, d.call("GET /api/queues/jobs/push").field("lastError"), "500")
}

func TestPushKeepsAGroupsOrderPastAFailure(t *testing.T) {
	t.Parallel()
	var failed atomic.Bool
	d := newDesk(t, loopbackHooks)
	hook := newHookMock(t, func(call hookCall) int {
		if string(call.body) == "b" && !failed.Swap(true) {
			return 429
		}
		return 204
	})
	d.newQueue("jobs.fifo", `"FifoQueue":"true","ContentBasedDeduplication":"true"`, pushTo(hook)+`,"sluice:paused":"true"`)
	for _, body := range []string{"a", "b", "c", "d"} {
		d.call("POST /api/queues/jobs.fifo/messages", fields{"body": body, "groupId": "g"})
	}
	assert.Never(t, func() bool { return len(hook.all()) > 0 }, 500*time.Millisecond, poll, "it is paused")

	d.call("DELETE /api/queues/jobs.fifo/tags/sluice:paused")
	order := ""
	for _, call := range hook.await(t, 5) {
		order += string(call.body)
	}
	assert.Equal(t, "abbcd", order)
}

func TestASlowEndpointHoldsUpOnlyItsQueueOnAnyNumberOfNodes(t *testing.T) {
	t.Parallel()
	var (
		started  atomic.Int32
		released = make(chan struct{})
		release  = sync.OnceFunc(func() { close(released) })
	)
	d, quick := newDesk(t, loopbackHooks), newHookMock(t, nil)
	slow := newHookMock(t, func(hookCall) int { started.Add(1); <-released; return 200 })
	defer release()
	there := d
	there.client = d.on(d.server.StartNode(t))
	d.newQueue("slow", "", pushTo(slow)+`,"sluice:push-concurrency":"3"`)
	d.newQueue("quick", "", pushTo(quick))
	d.enqueue("slow", "1", "2", "3", "4")
	there.enqueue("slow", "5", "6", "7", "8")
	d.eventually("three calls are under way", func() bool { return started.Load() >= 3 })

	there.enqueue("quick", "served")
	quick.await(t, 1)
	assert.EqualValues(t, 3, started.Load())
	release()
	d.awaitQueue("slow", emptyQueue)
	assert.Len(t, slow.all(), 8)
}

func TestOnlyAnAdminPointsAQueueOrSeesItsSecret(t *testing.T) {
	t.Parallel()
	d, hook := newDesk(t), newHookMock(t, nil)
	d.newQueue("jobs", "", "")
	made := d.must(201, "POST /api/keys", `{"roles":["pii-viewer"]}`)
	member := anonymous(t, d.server).basic(made.field("accessKey"), made.field("secretKey"))
	secret := d.call("GET /api/queues/jobs/push").field("secret")
	run(t, []scenario{
		{member, "POST /api/queues/jobs/tags", `{"tags":{"sluice:push":"https://example.com"}}`, 403, "admin"},
		{member, "GET /api/queues/jobs/push", "", 200, `"secret":""`},
		{member, "POST /api/queues/jobs/push/secret", "", 403, "admin"},
		{member, "GET /api/queues/jobs/alarms", "", 403, "admin"},
		{deskOn(t, d.server).client, "GET /api/queues/jobs/push", "", 404, ""},
	})
	assert.NotEqual(t, secret, d.call("POST /api/queues/jobs/push/secret").field("secret"))

	// A name is looked up only when it is called.
	d.call("POST /api/queues/jobs/tags", `{"tags":{`+strings.Replace(pushTo(hook), "127.0.0.1", "localhost", 1)+`}}`)
	d.enqueue("jobs", "kept in")
	d.eventually("the call is refused", func() bool {
		return strings.Contains(d.do("GET /api/queues/jobs/push").field("lastError"), "SLUICE_OUTBOUND_ALLOW")
	})
	assert.Empty(t, hook.all())
}

func TestOnlyAnAdminReadsAPushTargetsPath(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.newQueue("jobs", "", `"sluice:push":"https://bob:hidden@example.com/hidden?token=hidden"`)
	for _, roles := range []string{`"pii-viewer"`, `"admin","pii-viewer","read-only"`} {
		other := d.withNewKey(`{"roles":[` + roles + `]}`)
		for _, route := range []string{"GET /api/queues", "GET /api/queues/jobs"} {
			shown := other.must(200, route).text
			assert.Contains(t, shown, `"https://example.com/***"`)
			assert.NotContains(t, shown, "hidden")
		}
	}
	assert.Contains(t, d.call("GET /api/queues/jobs").text, "token=hidden")
	assert.Contains(t, d.must(400, "POST /api/queues/jobs/tags", `{"tags":{"sluice:push":"https://example.com/***"}}`).text, "cut short")
}

func TestSlowEndpointsHoldOnlySoMuchOfATenantsMessages(t *testing.T) {
	t.Parallel()
	const messages, fitting = 80, 60
	var (
		started  atomic.Int32
		released = make(chan struct{})
		release  = sync.OnceFunc(func() { close(released) })
	)
	d, quick := newDesk(t, loopbackHooks, apptest.Settings{"SLUICE_OUTBOUND_CONNECT_TIMEOUT": "10s"}), newHookMock(t, nil)
	slow := newHookMock(t, func(hookCall) int { started.Add(1); <-released; return 200 })
	defer release()
	d.newQueue("slow", `"VisibilityTimeout":"600","SqsManagedSseEnabled":"false"`, `"sluice:push-concurrency":"256"`)
	d.psql(fmt.Sprintf(`SELECT count(sqs_send('slow', repeat('x', 1048576))) FROM generate_series(1, %d)`, messages))
	d.call("POST /api/queues/slow/tags", `{"tags":{`+pushTo(slow)+`}}`)
	d.eventually("the calls fill the room", func() bool { return started.Load() >= fitting })

	d.newQueue("quick", "", pushTo(quick))
	d.enqueue("quick", strings.Repeat("y", 500_000))
	quick.await(t, 1)
	assert.Never(t, func() bool { return started.Load() > fitting }, 1500*time.Millisecond, poll)
	release()
	d.awaitQueue("slow", emptyQueue)
	require.Len(t, slow.all(), messages)
	for _, call := range slow.all() {
		assert.Equal(t, "1", call.header.Get("X-Receive-Count"), "waiting for room is no failure")
	}
}
