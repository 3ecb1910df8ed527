package lifecycle

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/manifest"
	"sluice/modules/platform/postgres/pgtest"
)

// serveOnShared starts a server on the tests' own PostgreSQL, and returns a client of its default tenant.
func serveOnShared(t *testing.T) (*harness.Machine, *sqs.Client) {
	t.Helper()
	m := newMachine(t, settings{"DATABASE_URL": pgtest.NewDatabase(t), "SLUICE_MASTER_KEY": harness.NewMasterKey(), "AWS_EC2_METADATA_DISABLED": "true"})
	server := m.Serve()
	return m, m.Credentials().Client(server.URL)
}

func attributesOf(t *testing.T, client *sqs.Client, name string) map[string]string {
	t.Helper()
	got, err := client.GetQueueAttributes(t.Context(), &sqs.GetQueueAttributesInput{QueueUrl: &name, AttributeNames: []types.QueueAttributeName{"All"}})
	require.NoError(t, err)
	return got.Attributes
}

func TestApplyTakesEffectWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	m, client := serveOnShared(t)
	count := func() int {
		listed, err := client.ListQueues(t.Context(), nil)
		require.NoError(t, err)
		return len(listed.QueueUrls)
	}
	const created = "create queue orders\ncreate queue orders-dead\ncreate topic events\ncreate subscription of orders to events"

	assert.Equal(t, created+"\ndry run: nothing was changed", m.Run("apply", writeFile(t, m, queuesFile), "--dry-run"))
	for broken, want := range map[[2]string]string{
		{"[order]", "order"}:                `line 5: subscription of orders: Invalid parameter: FilterPolicy: "kind"`,
		{"queue: orders,", "queue: order,"}: "line 5: subscription of order: the queue does not exist",
		{"  orders-dead: {}\n", ""}:         "line 2: queue orders: ",
	} {
		assert.Contains(t, m.Refused("apply", writeFile(t, m, strings.Replace(queuesFile, broken[0], broken[1], 1))), want)
	}
	require.Zero(t, count())

	assert.Equal(t, created, m.Run("apply", writeFile(t, m, queuesFile)))
	assert.Equal(t, "nothing to change", m.Run("apply", writeFile(t, m, queuesFile)))
	assert.Contains(t, attributesOf(t, client, "orders")["RedrivePolicy"], `:orders-dead","maxReceiveCount":3`)

	assert.Equal(t, "create queue jobs.fifo\nupdate queue orders: DelaySeconds, tag sluice:long-delays\nupdate subscription of orders to events: RawMessageDelivery",
		m.Run("apply", writeFile(t, m, `{"queues": {"orders": {"attributes": {"DelaySeconds": 3600}, "tags": {"sluice:long-delays": true}}, "jobs.fifo": {}},
			"topics": {"events": {"subscriptions": [{"queue": "orders", "raw": false}]}}}`)))
	assert.Subset(t, attributesOf(t, client, "orders"), map[string]string{"VisibilityTimeout": "60", "DelaySeconds": "3600"})
	assert.Equal(t, 3, count())
}

func TestCopyFromASecondSluice(t *testing.T) {
	t.Parallel()
	other := apptest.Start(t)
	key := other.NewTenant(t)
	file, err := manifest.Parse(strings.NewReader(`queues:
  shop-orders: {attributes: {VisibilityTimeout: 7}, deadLetter: {queue: dead, maxReceiveCount: 5}, tags: {team: shop}}
  shop-steps.fifo: {}
  shop-small: {}
  dead: {}
  unrelated: {}`))
	require.NoError(t, err)
	_, err = manifest.Target{Queues: other.Queues, Topics: other.Topics, Caller: identity.Operator(key.Tenant)}.Apply(t.Context(), file, false)
	require.NoError(t, err)

	there := other.Client(key)
	var steps []string
	for i := range 45 {
		steps = append(steps, fmt.Sprint("step ", i))
		_, err := there.SendMessage(t.Context(), &sqs.SendMessageInput{
			QueueUrl: new("shop-steps.fifo"), MessageBody: &steps[i], MessageGroupId: new("g"), MessageDeduplicationId: new(fmt.Sprint(i)),
		})
		require.NoError(t, err)
	}
	attributes := map[string]types.MessageAttributeValue{"raw": {DataType: new("Binary"), BinaryValue: []byte{0, 255}}}
	_, err = there.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: new("shop-orders"), MessageBody: new("чай"), MessageAttributes: attributes})
	require.NoError(t, err)
	send(t, there, new("shop-small"), "fits")
	send(t, there, new("shop-small"), strings.Repeat("x", 2000))

	m, here := serveOnShared(t)
	m.Run("apply", writeFile(t, m, "queues:\n  shop-small: {attributes: {MaximumMessageSize: 1024}}"))
	own := m.Credentials()
	assert.Contains(t, m.With(settings{"AWS_ACCESS_KEY_ID": own.AccessKey, "AWS_SECRET_ACCESS_KEY": own.Secret}).
		Refused("copy", "--from-endpoint", own.Endpoint, "--messages"), "this very queue")

	m = m.With(settings{"AWS_ACCESS_KEY_ID": key.AccessKey, "AWS_SECRET_ACCESS_KEY": key.Secret})
	assert.Equal(t, "keep queue shop-small, which exists\ncreate queue shop-orders\ncreate queue shop-steps.fifo\ncreate queue dead",
		m.Run("copy", "--from-endpoint", other.URL, "--prefix", "shop-"))
	copied := attributesOf(t, here, "shop-orders")
	assert.Subset(t, copied, map[string]string{"VisibilityTimeout": "7", "ApproximateNumberOfMessages": "0"})
	assert.Contains(t, copied["RedrivePolicy"], attributesOf(t, here, "dead")["QueueArn"])

	moving := m.Try("copy", "--from-endpoint", other.URL, "--prefix", "shop-", "--messages")
	assert.Equal(t, 1, moving.Wait())
	assert.Contains(t, moving.Stdout.String(), "shop-small: moved 1, refused 1, left 0")
	assert.Contains(t, moving.Stderr.String(), "1024 bytes")
	assert.Equal(t, "1", attributesOf(t, there, "shop-small")["ApproximateNumberOfMessagesNotVisible"], "the refused one stays")
	assert.Subset(t, attributesOf(t, there, "shop-steps.fifo"), map[string]string{"ApproximateNumberOfMessages": "0", "ApproximateNumberOfMessagesNotVisible": "0"})

	got, err := here.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: new("shop-orders"), MessageAttributeNames: []string{"All"}})
	require.NoError(t, err)
	require.Len(t, got.Messages, 1)
	assert.Equal(t, attributes, got.Messages[0].MessageAttributes)
	var order []string
	for range steps {
		got, err := here.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: new("shop-steps.fifo")})
		require.NoError(t, err)
		require.Len(t, got.Messages, 1)
		order = append(order, *got.Messages[0].Body)
		_, err = here.DeleteMessage(t.Context(), &sqs.DeleteMessageInput{QueueUrl: new("shop-steps.fifo"), ReceiptHandle: got.Messages[0].ReceiptHandle})
		require.NoError(t, err)
	}
	assert.Equal(t, steps, order)
}
