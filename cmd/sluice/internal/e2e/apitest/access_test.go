package apitest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue"
)

// The kinds of caller. Each set below lists those who get past the checks; all others must be refused.
const (
	anyone   = "nobody expired operator " + loggedIn
	loggedIn = readers + "send receive manage elsewhere "

	admins  = "owner admin "
	writers = admins + "plain viewer "
	readers = writers + "reader reading-admin "
	owner   = "owner "

	// The scoped keys are send, receive and manage, for the queue at hand, and elsewhere, for another.
	senders   = writers + "send "
	receivers = writers + "receive "
	managers  = writers + "manage "
	lookers   = readers + "send receive manage "
)

// access is a row: who may make a call, and a body with which it reaches the check.
type access struct{ who, body string }

// routeAccess has a row for every route. {name} is a queue made for the call.
var routeAccess = map[string]access{
	"POST /api/auth/login": {who: anyone},

	"GET /api/queues":                         {who: loggedIn},
	"POST /api/queues":                        {managers, `{"name":"{name}-new"}`},
	"GET /api/queues/{name}":                  {who: lookers},
	"PATCH /api/queues/{name}":                {managers, `{"attributes":{"DelaySeconds":"1"}}`},
	"DELETE /api/queues/{name}":               {who: managers},
	"POST /api/queues/{name}/purge":           {who: managers},
	"POST /api/queues/{name}/tags":            {managers, `{"tags":{"a":"b"}}`},
	"DELETE /api/queues/{name}/tags/{key}":    {who: managers},
	"GET /api/queues/{name}/messages":         {who: readers + "receive"},
	"POST /api/queues/{name}/messages":        {senders, `{"body":"b"}`},
	"POST /api/queues/{name}/publish":         {senders, `{}`},
	"POST /api/queues/{name}/consume":         {who: receivers},
	"POST /api/queues/{name}/ack":             {receivers, `{"receiptHandle":"h"}`},
	"GET /api/queues/{name}/redrives":         {who: readers + "manage"},
	"POST /api/queues/{name}/redrives":        {managers, `{}`},
	"POST /api/queues/{name}/redrives/cancel": {who: managers},

	"GET /api/queues/{name}/history":           {who: lookers},
	"GET /api/queues/{name}/push":              {who: lookers},
	"POST /api/queues/{name}/push/secret":      {who: admins},
	"GET /api/queues/{name}/alarms":            {who: admins + "reading-admin"},
	"POST /api/queues/{name}/alarms":           {admins, `{"metric":"age","kind":"webhook"}`},
	"DELETE /api/queues/{name}/alarms/{id}":    {who: admins},
	"POST /api/queues/{name}/alarms/{id}/test": {who: admins},

	"GET /api/topics":                              {who: loggedIn},
	"POST /api/topics":                             {managers, `{"name":"{name}"}`},
	"GET /api/topics/{name}":                       {who: lookers},
	"PATCH /api/topics/{name}":                     {managers, `{"attributes":{}}`},
	"DELETE /api/topics/{name}":                    {who: managers},
	"POST /api/topics/{name}/tags":                 {managers, `{"tags":{}}`},
	"DELETE /api/topics/{name}/tags/{key}":         {who: managers},
	"POST /api/topics/{name}/messages":             {senders, `{"body":"b"}`},
	"GET /api/topics/{name}/subscriptions":         {who: readers + "manage"},
	"POST /api/topics/{name}/subscriptions":        {managers, `{"queueArn":"{arn}"}`},
	"PATCH /api/topics/{name}/subscriptions/{id}":  {managers, `{"attributes":{}}`},
	"DELETE /api/topics/{name}/subscriptions/{id}": {who: managers},

	"POST /api/alerts":       {owner, `{"kind":"webhook"}`},
	"PATCH /api/alerts/{id}": {owner, `{"url":"http://127.0.0.1:1/"}`},
	"PUT /api/llm":           {owner, `{"url":"http://127.0.0.1:1/v1","model":"m"}`},
}

func init() {
	for who, routes := range map[string]string{
		"operator": `GET /admin/audit; GET /admin/tenants; POST /admin/tenants; DELETE /admin/tenants/{id}; GET /admin/tenants/{id}
			GET /admin/tenants/{id}/audit; GET /admin/tenants/{id}/export; GET /admin/tenants/{id}/usage
			POST /admin/tenants/import; PATCH /admin/tenants/{id}; GET /admin/tenants/{id}/stats; GET /admin/audit/export.csv; GET /admin/tenants/{id}/audit/export.csv
			GET /admin/tenants/{id}/keys; POST /admin/tenants/{id}/keys; DELETE /admin/tenants/{id}/keys/{key}
			GET /admin/tenants/{id}/queues; POST /admin/tenants/{id}/queues; POST /admin/tenants/{id}/queues/{name}/messages`,

		admins + "reading-admin": `GET /api/keys; GET /api/users; GET /api/alerts; GET /api/audit/export.csv; GET /api/audit; GET /api/telegram/accounts`,
		admins: `GET /api/credentials; POST /api/ml/reset; POST /api/keys; DELETE /api/keys/{key}; POST /api/users; PATCH /api/users/{id}; DELETE /api/users/{id}
			DELETE /api/alerts/{id}; POST /api/alerts/{id}/test; DELETE /api/llm; POST /api/llm/test
			POST /api/telegram/accounts; DELETE /api/telegram/accounts/{id}; POST /api/telegram/accounts/{id}/sign-in
			POST /api/telegram/accounts/{id}/list-dialogs; PATCH /api/telegram/accounts/{id}/dialogs`,

		readers: `GET /api/auth/me; POST /api/auth/logout; POST /api/auth/password; GET /api/usage; GET /api/metrics; GET /api/events
			GET /api/boards; POST /api/boards/dry-run; GET /api/leads; GET /api/leads/export.csv; GET /api/leads/{id}; GET /api/leads/assignees; GET /api/search
			GET /api/settings; POST /api/settings/dry-run; GET /api/rates; GET /api/ml/status; GET /api/llm; GET /api/sources; GET /api/sources/{id}
			GET /api/discovery/suggestions; GET /api/discovery/worth
			GET /api/pipeline/funnel; GET /api/pipeline/imports; POST /api/pipeline/preview; GET /api/pipeline/queue; GET /api/pipeline/stats
			GET /api/pipeline/rejected; GET /api/pipeline/rejected/channels; GET /api/pipeline/rejected/export.csv
			GET /api/schemas; GET /api/registry/config; GET /api/registry/config/{subject}; GET /api/registry/mode
			POST /api/registry/compatibility/subjects/{subject}/versions; POST /api/registry/compatibility/subjects/{subject}/versions/{version}
			GET /api/registry/schemas; GET /api/registry/schemas/types; GET /api/registry/schemas/ids/{id}; GET /api/registry/schemas/ids/{id}/schema
			GET /api/registry/schemas/ids/{id}/subjects; GET /api/registry/schemas/ids/{id}/versions
			GET /api/registry/subjects; POST /api/registry/subjects/{subject}; GET /api/registry/subjects/{subject}/versions
			GET /api/registry/subjects/{subject}/versions/{version}; GET /api/registry/subjects/{subject}/versions/{version}/schema
			GET /api/registry/subjects/{subject}/versions/{version}/referencedby`,
		writers: `POST /api/admin/fts/rebuild; POST /api/admin/tick; POST /api/demo/ingest; PATCH /api/settings; POST /api/ml/learn
			POST /api/boards; PATCH /api/boards/{id}; DELETE /api/boards/{id}
			POST /api/leads/clear-col; PATCH /api/leads/{id}; DELETE /api/leads/{id}; POST /api/leads/{id}/comments; POST /api/leads/{id}/undo
			POST /api/leads/bulk; POST /api/leads/undo; POST /api/leads/mark-seen; POST /api/leads/reclassify; POST /api/boards/{id}/take
			POST /api/pipeline/rejected/{id}/restore; POST /api/pipeline/imports/{id}/undo; POST /api/sources/{id}/backfill; PATCH /api/discovery/suggestions
			POST /api/pipeline/import; POST /api/pipeline/ingest
			POST /api/pipeline/rejected/clear; DELETE /api/pipeline/rejected/{id}; POST /api/pipeline/rejected/{id}/return
			POST /api/sources; PATCH /api/sources/{id}; DELETE /api/sources/{id}; POST /api/sources/{id}/poll
			PUT /api/registry/config; DELETE /api/registry/config; PUT /api/registry/config/{subject}; DELETE /api/registry/config/{subject}
			POST /api/registry/subjects/{subject}/versions; DELETE /api/registry/subjects/{subject}; DELETE /api/registry/subjects/{subject}/versions/{version}`,
	} {
		for _, route := range strings.FieldsFunc(routes, func(r rune) bool { return r == ';' || r == '\n' }) {
			routeAccess[strings.TrimSpace(route)] = access{who: who}
		}
	}
}

// actionAccess has a row for every action of SQS. A guest is another account that the queue's policy allows everything.
var actionAccess = map[string]access{
	"ListQueues":  {who: loggedIn + "guest stranger"},
	"CreateQueue": {managers, `"QueueName":"{name}"`},

	"GetQueueUrl":        {lookers + "guest", `"QueueName":"{name}","QueueOwnerAWSAccountId":"{account}"`},
	"GetQueueAttributes": {lookers + "guest", `"AttributeNames":["QueueArn"]`},

	"SendMessage":      {senders + "guest", `"MessageBody":"b"`},
	"SendMessageBatch": {senders + "guest", `"Entries":[{"Id":"1","MessageBody":"b"}]`},

	"ReceiveMessage":               {who: receivers + "guest"},
	"DeleteMessage":                {receivers + "guest", `"ReceiptHandle":"h"`},
	"DeleteMessageBatch":           {receivers + "guest", `"Entries":[{"Id":"1","ReceiptHandle":"h"}]`},
	"ChangeMessageVisibility":      {receivers + "guest", `"ReceiptHandle":"h"`},
	"ChangeMessageVisibilityBatch": {receivers + "guest", `"Entries":[{"Id":"1","ReceiptHandle":"h"}]`},

	"PurgeQueue":         {who: managers + "guest"},
	"DeleteQueue":        {who: managers},
	"SetQueueAttributes": {managers, `"Attributes":{"DelaySeconds":"1"}`},
	"TagQueue":           {managers, `"Tags":{"a":"b"}`},
	"UntagQueue":         {managers, `"TagKeys":["a"]`},
	"AddPermission":      {managers, `"Label":"l","AWSAccountIds":["111122223333"],"Actions":["SendMessage"]`},
	"RemovePermission":   {managers, `"Label":"l"`},

	"ListQueueTags":              {who: readers + "manage"},
	"ListDeadLetterSourceQueues": {who: readers + "manage"},
	"ListMessageMoveTasks":       {readers + "manage", `"SourceArn":"{arn}"`},
	"StartMessageMoveTask":       {managers, `"SourceArn":"{arn}"`},
	"CancelMessageMoveTask":      {managers, `"TaskHandle":"{task}"`},
}

// accessLab is a tenant with a key of every kind, and two other tenants.
type accessLab struct {
	t      *testing.T
	server *apptest.Server
	keys   map[string]*identity.Key
}

var rolesOfKinds = map[string][]string{
	"owner": {"admin", "pii-viewer"}, "admin": {"admin"}, "viewer": {"pii-viewer"}, "plain": {},
	"reader": {"read-only"}, "reading-admin": {"admin", "pii-viewer", "read-only"},
}

func newAccessLab(t *testing.T) *accessLab {
	t.Helper()
	server := apptest.Start(t)
	first := server.NewTenantWith(t, identity.NewTenant{Login: "first", Password: password})
	lab := &accessLab{t: t, server: server, keys: map[string]*identity.Key{"guest": server.NewTenant(t), "stranger": server.NewTenant(t)}}
	specs := map[string]identity.NewKey{
		"elsewhere": {Scope: &identity.Scope{Queues: []string{"other-*"}, Actions: []string{"send", "receive", "manage"}}},
	}
	for _, action := range []string{"send", "receive", "manage"} {
		specs[action] = identity.NewKey{Scope: &identity.Scope{Queues: []string{"q-*"}, Actions: []string{action}}}
	}
	for kind, roles := range rolesOfKinds {
		specs[kind] = identity.NewKey{Roles: roles}
	}
	for kind, spec := range specs {
		lab.keys[kind] = sure(server.Identity.AddKey(t.Context(), first.Caller(), spec))
	}
	lab.keys["expired"] = sure(server.Identity.AddKey(t.Context(), first.Caller(), identity.NewKey{ExpiresAt: new(time.Now().Add(2 * time.Second))}))
	expired := anonymous(t, server).key(lab.keys["expired"])
	require.Eventually(t, func() bool { return expired.do("GET /api/auth/me").status == 401 }, timeout, poll)
	return lab
}

// newQueue makes a queue, which is open to the guest and has the extra statements, and returns what fills in a row for it.
func (lab *accessLab) newQueue(statements ...string) *strings.Replacer {
	caller, name := lab.keys["owner"].Caller(), "q-"+uuid.NewString()
	ctx, account := lab.t.Context(), caller.Tenant.AccountID
	arn := queue.Ref{Account: account, Region: queue.DefaultRegion, Name: name}.ARN()
	create := func(name string, attributes map[string]string) {
		require.NoError(lab.t, lab.server.Queues.Create(ctx, caller, queue.Definition{Name: name, Attributes: attributes}))
	}
	create(name, nil)
	create(name+"-source", map[string]string{"RedrivePolicy": `{"maxReceiveCount":1,"deadLetterTargetArn":"` + arn + `"}`})
	task := sure(lab.server.Queues.StartMove(ctx, caller, "", queue.MoveRequest{SourceARN: arn}))
	statements = append(statements, `{"Effect":"Allow","Action":"*","Principal":{"AWS":"`+lab.keys["guest"].Tenant.AccountID+`"}}`)
	require.NoError(lab.t, lab.server.Queues.SetAttributes(ctx, caller, queue.Named(name), map[string]string{
		"Policy": `{"Statement":[` + strings.Join(statements, ",") + `]}`,
	}))
	return strings.NewReplacer("{name}", name, "{account}", account, "{arn}", arn, "{task}", task)
}

const denyAll = `{"Effect":"Deny","Principal":"*","Action":"*"}`

func (a access) allows(kind string) bool { return slices.Contains(strings.Fields(a.who), kind) }

// status reads no body, since that of /api/events never ends.
func (c client) status(route, body string) int {
	method, path, _ := strings.Cut(route, " ")
	request := sure(http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body)))
	request.Header = c.header
	response := sure(http.DefaultClient.Do(request)) //nolint:bodyclose // closed below, which sure hides
	response.Body.Close()
	return response.StatusCode
}

// The OpenAPI document lists the routes, so a new one fails this test until it has its row.
func TestWhoMayCallEachRoute(t *testing.T) {
	t.Parallel()
	lab := newAccessLab(t)
	nobody := anonymous(t, lab.server)
	var document struct{ Paths map[string]map[string]any }
	require.NoError(t, json.Unmarshal([]byte(nobody.must(200, "GET /api/openapi.json").text), &document))
	var routes []string
	for path, operations := range document.Paths {
		for method := range operations {
			routes = append(routes, strings.ToUpper(method)+" "+path)
		}
	}
	require.ElementsMatch(t, routes, slices.Collect(maps.Keys(routeAccess)), "each route has one row")

	type caller struct {
		client

		kind, way string
	}
	callers := []caller{{nobody, "nobody", ""}, {operator(t, lab.server), "operator", ""}}
	for kind, key := range lab.keys {
		if key.Tenant.ID == lab.keys["owner"].Tenant.ID {
			callers = append(callers, caller{nobody.key(key), kind, "key"})
		}
	}
	for kind, roles := range rolesOfKinds {
		sure(lab.server.Identity.AddUser(t.Context(), lab.keys["owner"].Caller(), identity.NewUser{Login: "user-" + kind, Password: password, Roles: roles}))
		callers = append(callers, caller{nobody.login("user-"+kind, password), kind, "user"})
	}

	const logout = "POST /api/auth/logout"
	slices.Sort(routes)
	for _, route := range append(slices.DeleteFunc(routes, func(route string) bool { return route == logout }), logout) {
		row, fill := routeAccess[route], lab.newQueue()
		call := func(as client, fill *strings.Replacer) int {
			absent := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(fill.Replace(route), uuid.NewString())
			return as.status(absent, fill.Replace(cmp.Or(row.body, "{")))
		}
		// Those who are refused go first, while the queue is still there.
		for _, allowed := range []bool{false, true} {
			for _, as := range callers {
				if row.allows(as.kind) != allowed {
					continue
				}
				status, about := call(as.client, fill), fmt.Sprint(route, " as ", as.kind, " ", as.way)
				switch {
				case allowed:
					assert.True(t, status != 401 && status != 403 && status < 500, "%s: %d", about, status)
				case strings.Contains(route, " /admin") || !(access{who: loggedIn}).allows(as.kind):
					assert.Equal(t, 401, status, about)
				default:
					assert.Equal(t, 403, status, about)
				}
			}
		}
		if strings.Contains(route, " /api/queues/{name}") {
			assert.Equal(t, 403, call(nobody.key(lab.keys["viewer"]), lab.newQueue(denyAll)), "%s under a Deny", route)
			assert.Equal(t, 404, call(nobody.key(lab.keys["guest"]), lab.newQueue()), "%s as another tenant", route)
		}
	}
}

// code makes a call with the key, or unsigned with none, and returns the code of its error, if it has one.
func (lab *accessLab) code(key *identity.Key, action, body string) string {
	request := sure(http.NewRequestWithContext(lab.t.Context(), http.MethodPost, lab.server.URL, strings.NewReader(body)))
	request.Header.Set("X-Amz-Target", "AmazonSQS."+action)
	if key != nil {
		credentials := aws.Credentials{AccessKeyID: key.AccessKey, SecretAccessKey: key.Secret}
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
		require.NoError(lab.t, v4.NewSigner().SignHTTP(lab.t.Context(), credentials, request, hash, "sqs", queue.DefaultRegion, time.Now()))
	}
	response := sure(http.DefaultClient.Do(request)) //nolint:bodyclose // closed below, which sure hides
	response.Body.Close()
	return strings.TrimSuffix(response.Header.Get("X-Amzn-Query-Error"), ";Sender")
}

// AWS's own client lists the actions.
func TestWhoMayCallEachAction(t *testing.T) {
	t.Parallel()
	lab := newAccessLab(t)
	var actions []string
	for method := range reflect.TypeFor[*sqs.Client]().Methods() {
		if method.Type.NumIn() > 1 && method.Type.In(1) == reflect.TypeFor[context.Context]() {
			actions = append(actions, method.Name)
		}
	}
	require.ElementsMatch(t, actions, slices.Collect(maps.Keys(actionAccess)), "each action has one row")

	const denied = "AccessDenied"
	hidden := []string{"AWS.SimpleQueueService.NonExistentQueue", "ResourceNotFoundException"}
	for action, row := range actionAccess {
		call := func(kind string, fill *strings.Replacer) string {
			return lab.code(lab.keys[kind], action, fill.Replace(`{`+strings.TrimSuffix(`"QueueUrl":"/{account}/{name}",`+row.body, ",")+`}`))
		}
		untouched := lab.newQueue()
		for _, kind := range append(slices.Collect(maps.Keys(lab.keys)), "nobody") {
			about := action + " as " + kind
			switch foreign := kind == "guest" || kind == "stranger"; {
			case row.allows(kind):
				// The rows' handles and labels are made up, and their tasks may be running or over.
				passed := []string{"", "ReceiptHandleIsInvalid", "InvalidParameterValue"}
				if action == "CancelMessageMoveTask" {
					passed = append(passed, hidden[1])
				}
				assert.Contains(t, passed, call(kind, lab.newQueue()), about)
			case kind == "nobody":
				assert.Equal(t, "MissingAuthenticationToken", call(kind, untouched), about)
			case kind == "expired":
				assert.Equal(t, "InvalidClientTokenId", call(kind, untouched), about)
			case foreign && action == "CreateQueue": // it makes a queue of its own
			case kind == "stranger":
				assert.Contains(t, hidden, call(kind, untouched), about)
			default:
				assert.Equal(t, denied, call(kind, untouched), about)
			}
		}
		if action != "ListQueues" {
			assert.Equal(t, denied, call("viewer", lab.newQueue(denyAll)), "%s under a Deny", action)
		}
	}
}
