package sqstest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/accounts/identity"
)

func policyOf(statements ...string) string {
	return `{"Version":"2012-10-17","Statement":[{` + strings.Join(statements, "},{") + `}]}`
}

func deny(action string) string {
	return fmt.Sprintf(`"Sid":"closed","Effect":"Deny","Principal":"*","Action":%q`, action)
}

func allow(principal, action string) string {
	return fmt.Sprintf(`"Effect":"Allow","Principal":{"AWS":%q},"Action":%q`, principal, action)
}

func (q *queue) setPolicy(statements ...string) {
	q.t.Helper()
	require.NoError(q.t, q.set(attributes{"Policy": policyOf(statements...)}))
}

func (t *tenant) scoped(action string, queues ...string) *tenant {
	return t.with(identity.NewKey{Scope: &identity.Scope{Queues: queues, Actions: []string{action}}})
}

func (q *queue) sendError() error { return errorOf(q.trySend(sqs.SendMessageInput{})) }

func TestScopedKeys(t *testing.T) {
	run := suite(t)

	run("lists show what matches, page by page", func(t *tenant) {
		dead := t.named("a_dead", nil)
		var want []string
		for _, name := range []string{"a-1", "a_1", "a_2", "ab1", "b"} {
			if q := t.named(name, redriveTo(dead.arn(), 1)); name[0] == 'b' || name[1] == '_' {
				want = append(want, *q.url)
			}
		}
		var got []string
		pages := sqs.NewListQueuesPaginator(t.scoped("send", "a_*", "b").sqs, &sqs.ListQueuesInput{MaxResults: new(int32(2))})
		for pages.HasMorePages() {
			page, err := pages.NextPage(t.Context())
			require.NoError(t, err)
			got = append(got, page.QueueUrls...)
		}
		assert.ElementsMatch(t, append(want, *dead.url), got)

		sources, err := t.scoped("manage", "a_*", "b").sqs.ListDeadLetterSourceQueues(t.Context(), &sqs.ListDeadLetterSourceQueuesInput{QueueUrl: dead.url})
		require.NoError(t, err)
		assert.Equal(t, want, sources.QueueUrls)
	})

	run("a push target is cut after its host", func(t *tenant) {
		q := t.named("jobs", nil)
		require.NoError(t, q.tag("sluice:push", "https://example.com/token"))
		for reader, want := range map[*tenant]string{t: "https://example.com/token", t.scoped("manage", "jobs"): "https://example.com/***"} {
			got, err := reader.sqs.ListQueueTags(t.Context(), &sqs.ListQueueTagsInput{QueueUrl: q.url})
			require.NoError(t, err)
			assert.Equal(t, want, got.Tags["sluice:push"])
		}
	})

	run("a refusal names the action, the queue and the rule, and not whether the queue exists", func(t *tenant) {
		q, key := t.named("secret", nil), t.scoped("send", "other")
		assert.ErrorContains(t, q.as(key).sendError(), "sqs:SendMessage on resource: "+q.arn()+" because the name is outside the key's scope")
		t.refused((&queue{t: key, url: new("absent")}).sendError(), denied)
		q.awaitDepth(0, 0, 0)
	})

	run("a redrive policy and a move need both ends", func(t *tenant) {
		dead, other, key := t.named("in-dead", nil), t.named("out", nil), t.scoped("manage", "in-*")
		t.refused(errorOf(key.create("in-1", redriveTo(other.arn(), 1))), denied)
		mine := key.named("in-1", redriveTo(dead.arn(), 1))
		t.refused(mine.set(redriveTo(other.arn(), 1)), denied)

		theirs := sourceOf(dead, 1)
		t.refused(errorOf(dead.as(key).startMove(sqs.StartMessageMoveTaskInput{DestinationArn: new(other.arn())})), denied)
		t.refused(errorOf(dead.as(key).startMove(sqs.StartMessageMoveTaskInput{})), denied)

		// Its dead letter stays behind when a queue drops its policy.
		require.NoError(t, theirs.set(attributes{"RedrivePolicy": ""}))
		require.NoError(t, errorOf(dead.as(key).startMove(sqs.StartMessageMoveTaskInput{})))
		assert.Contains(t, *dead.awaitMove("FAILED").FailureReason, "AccessDenied")
		dead.awaitDepth(1, 0, 0)

		require.NoError(t, errorOf(dead.as(key).startMove(sqs.StartMessageMoveTaskInput{DestinationArn: new(mine.arn())})))
		mine.awaitDepth(1, 0, 0)
	})

	run("an operation id replays nothing to a key that may not receive", func(t *tenant) {
		q, id := t.standard(nil), newOperationID()
		q.send("secret")
		q.withHeaders("X-Operation-Id", id).next()
		sender := q.as(t.scoped("send", q.name)).withHeaders("X-Operation-Id", id)
		t.refused(errorOf(sender.tryReceive(sqs.ReceiveMessageInput{
			MaxNumberOfMessages: 1, MessageAttributeNames: []string{"All"}, MessageSystemAttributeNames: []types.MessageSystemAttributeName{"All"},
		})), denied)
	})
}

func TestPolicies(t *testing.T) {
	run := suite(t)

	run("what is no policy is refused", func(t *tenant) {
		for _, text := range []string{`{"nonsense":1}`, policyOf(deny("sqs:*") + `,"Condition":{"Resembles":{"a":"b"}}`)} {
			t.refused(errorOf(t.create("q", attributes{"Policy": text})), "InvalidAttributeValue")
			t.refused(t.standard(nil).set(attributes{"Policy": text}), "InvalidAttributeValue")
		}
	})

	run("a Deny binds one key by its name, and batches too", func(t *tenant) {
		q, worker := t.standard(nil), t.with(identity.NewKey{Name: "worker"})
		q.setPolicy(`"Sid":"not-you","Effect":"Deny","Action":"sqs:SendMessage","Principal":{"AWS":"arn:aws:iam::` + t.key.Tenant.AccountID + `:user/worker"}`)
		assert.ErrorContains(t, q.as(worker).sendError(), `explicit Deny in statement "not-you"`)
		t.refused(errorOf(q.as(worker).sendBatch(entry{})), denied)
		q.send("mine")
		assert.Equal(t, []string{"mine"}, bodiesOf(q.as(worker).receive(10)))
	})

	run("an admin can read and replace a policy that denies everything, and no more", func(t *tenant) {
		q, plain := t.standard(nil), t.with(identity.NewKey{})
		q.setPolicy(deny("*"))
		assert.Equal(t, attributes{"Policy": policyOf(deny("*"))}, q.get("All"))
		t.refused(q.set(attributes{"Policy": "", "DelaySeconds": "1"}), denied)
		t.refused(q.as(plain).set(attributes{"Policy": ""}), denied)
		require.NoError(t, q.set(attributes{"Policy": ""}))
		q.as(plain).send("open again")
	})

	run("conditions see the connection, and not what a client claims", func(t *tenant) {
		q := t.standard(nil)
		for condition, refused := range map[string]bool{
			`"Bool":{"aws:SecureTransport":"false"}`:                    false,
			`"NotIpAddress":{"aws:SourceIp":"127.0.0.0/8"}`:             false,
			`"NotIpAddress":{"aws:SourceIp":"192.0.2.0/24"}`:            true,
			`"ArnNotEquals":{"aws:SourceArn":"arn:aws:sns:*:*:events"}`: true,
		} {
			q.setPolicy(deny("sqs:SendMessage") + `,"Condition":{` + condition + `}`)
			assert.Equal(t, refused, q.withHeaders("X-Forwarded-For", "192.0.2.1").sendError() != nil, condition)
		}
	})

	run("a poll that is waiting gets nothing once it is denied", func(t *tenant) {
		q, polled := t.standard(nil), make(chan error)
		go func() { polled <- errorOf(q.tryReceive(sqs.ReceiveMessageInput{WaitTimeSeconds: 20})) }()
		time.Sleep(300 * time.Millisecond) // a poll that is not yet waiting is refused too
		q.setPolicy(deny("sqs:ReceiveMessage"))
		q.send("secret")
		t.refused(<-polled, denied)
		q.awaitDepth(1, 0, 0)
	})

	run("a move obeys the policies of both ends", func(t *tenant) {
		dead := t.standard(nil)
		source := sourceOf(dead, 1)
		source.setPolicy(deny("sqs:SendMessage"))
		t.refused(errorOf(dead.startMove(sqs.StartMessageMoveTaskInput{})), denied)
		dead.setPolicy(deny("sqs:ReceiveMessage"))
		t.refused(errorOf(dead.startMove(sqs.StartMessageMoveTaskInput{DestinationArn: new(t.standard(nil).arn())})), denied)
	})

	run("only an Allow that names an account opens a queue to it", func(t *tenant) {
		q, guest := t.standard(nil), t.neighbour()
		account := guest.key.Tenant.AccountID
		for _, statement := range []string{
			allow("*", "*"), allow("111122223333", "*"), allow("arn:aws:iam::"+account+":user/other", "*"),
			allow("*", "*") + `,"Condition":{"StringEquals":{"aws:PrincipalAccount":"` + account + `"}}`,
		} {
			q.setPolicy(statement)
			t.refused(q.as(guest).sendError(), noQueue, statement)
		}
		assert.NotContains(t, q.as(guest.in("eu-west-1")).sendError().Error(), "us-east-1")

		q.setPolicy(allow("arn:aws:iam::"+account+":user/other", "sqs:SendMessage"))
		q.as(guest.with(identity.NewKey{Name: "other"})).send("by name")
		q.setPolicy(allow(account, "sqs:SendMessage"), allow(account, "sqs:GetQueueUrl"))
		found, err := guest.sqs.GetQueueUrl(t.Context(), &sqs.GetQueueUrlInput{QueueName: &q.name, QueueOwnerAWSAccountId: &t.key.Tenant.AccountID})
		require.NoError(t, err)
		assert.Equal(t, *q.url, *found.QueueUrl)
		t.refused(errorOf(q.as(guest).tryReceive(sqs.ReceiveMessageInput{})), denied)
		t.refused(q.as(guest.scoped("receive", "*")).sendError(), denied)
		assert.Equal(t, account, q.next().Attributes["SenderId"])
	})

	run("the owner is billed, and its operation ids are its own", func(t *tenant) {
		q, guest, id := t.standard(nil), t.neighbour(), newOperationID()
		q.setPolicy(allow(guest.key.Tenant.AccountID, "sqs:SendMessage"))
		for range 2 {
			q.withHeaders("X-Operation-Id", id).send("same")
			q.as(guest).withHeaders("X-Operation-Id", id).send("same")
		}
		q.awaitDepth(2, 0, 0)
		t.eventually("both sends are billed to the owner", func() bool { return t.billed("SendMessage") == 2 })
		assert.Zero(t, guest.billed("SendMessage"))
	})
}

func TestAPolicyBehindAProxyAndOnAnotherNode(t *testing.T) {
	run := rawSuite(t, apptest.Settings{"SLUICE_TRUSTED_PROXIES": "127.0.0.1/32"})
	run("a Deny of plain HTTP", func(t *tenant) {
		q := t.standard(nil)
		there := q.on(t.server.StartNode(t))
		plain := there.withHeaders("X-Forwarded-For", "192.0.2.1", "X-Forwarded-Proto", "http")
		plain.send("warms the node's cache")
		q.setPolicy(deny("sqs:SendMessage") + `,"Condition":{"Bool":{"aws:SecureTransport":"false"}}`)
		t.eventually("the other node denies", func() bool { return plain.sendError() != nil })
		there.withHeaders("X-Forwarded-For", "192.0.2.1", "X-Forwarded-Proto", "https").send("secure")
	})
}

func TestCallerIdentity(t *testing.T) {
	rawSuite(t)("of a named and of an unnamed key", func(t *tenant) {
		account := t.key.Tenant.AccountID
		named := t.with(identity.NewKey{Name: "worker", Scope: &identity.Scope{Queues: []string{"q"}, Actions: []string{"send"}}})
		for user, as := range map[string]*tenant{t.key.AccessKey: t, "worker": named} {
			client := sts.New(sts.Options{BaseEndpoint: &t.server.URL, Region: "eu-west-1", Credentials: aws.CredentialsProviderFunc(
				func(context.Context) (aws.Credentials, error) { return as.credentials(), nil })})
			got, err := client.GetCallerIdentity(t.Context(), &sts.GetCallerIdentityInput{})
			require.NoError(t, err)
			assert.Equal(t, []string{account, "arn:aws:iam::" + account + ":user/" + user, as.key.AccessKey}, []string{*got.Account, *got.Arn, *got.UserId})
			t.refused(errorOf(client.GetSessionToken(t.Context(), &sts.GetSessionTokenInput{})), "InvalidAction")
		}
	})
}
