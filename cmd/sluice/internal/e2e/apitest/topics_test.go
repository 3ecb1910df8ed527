package apitest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestConsoleManagesTopics(t *testing.T) {
	t.Parallel()
	d := newDesk(t).english()
	owner, stranger := d.client, deskOn(t, d.server).client
	d.must(201, "POST /api/topics", `{"name":"events","tags":{"team":"shop"}}`)
	subscription := "/api/topics/events/subscriptions/" + d.must(201, "POST /api/topics/events/subscriptions", `{"queueArn":"`+d.newQueue("orders", "", "")+`"}`).field("id")
	manyTests := `{"kind":[{"anything-but":{"prefix":[` + strings.Repeat(`"x",`, 2000) + `"a"]}}]}`
	run(t, []scenario{
		{owner, "POST /api/topics", `{"name":"no spaces"}`, 400, "Name"},
		{owner, "GET /api/topics", "", 200, `"tags":{"team":"shop"},"subscriptions":1`},
		{owner, "PATCH " + subscription, `{"attributes":{"FilterPolicy":"{\"kind\":1}"}}`, 400, `kind`},
		{owner, "PATCH " + subscription, `{"attributes":{"RawMessageDelivery":"true","FilterPolicy":"{\"kind\":[\"private\"]}"}}`, 200, ""},
		{owner, "POST /api/topics/events/messages", `{"body":"unwanted"}`, 200, `"queues":0`},
		{owner, "POST /api/topics/events/messages", `{"body":"wanted","attributes":[{"name":"kind","dataType":"String","stringValue":"private"}]}`, 200, `"queues":1`},
		{owner, "GET /api/queues/orders/messages", "", 200, `"body":"wanted"`},
		{owner, "PATCH " + subscription, `{"attributes":{"FilterPolicyScope":"MessageBody","FilterPolicy":` + strconv.Quote(manyTests) + `}}`, 200, ""},
		{owner, "POST /api/topics/events/messages", consoleBody(`{"kind":[` + strings.Repeat(`"a",`, 100) + `"b"]}`), 200, `"queues":1`},
		{owner, "POST /api/topics/events/messages", consoleBody(`{"kind":[` + strings.Repeat(`"a",`, 50_000) + `"b"]}`), 400, "comparisons"},
		{stranger, "GET /api/topics", "", 200, `{"items":[]}`},
		{stranger, "POST /api/topics/events/messages", `{"body":"x"}`, 404, ""},
		{stranger, "DELETE " + subscription, "", 404, ""},
		{owner, "DELETE /api/queues/orders", "", 200, ""},
		{owner, "GET /api/topics/events/subscriptions", "", 200, `"problem":"The queue does not exist."`},
	})
	exported := operator(t, d.server).must(200, "GET "+tenantPath(d.owner)+"/export").list("topics")
	assert.Len(t, exported[0]["subscriptions"], 1)

	d.call("DELETE " + subscription)
	d.call("DELETE /api/topics/events")
	log := d.call("GET /api/audit")
	assert.Subset(t, pluck(log.list("items"), "action"), []any{"topic.create", "topic.subscribe", "topic.set_subscription", "topic.unsubscribe", "topic.delete"})
	assert.NotContains(t, log.text, "private")
}
