package lifecycle

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/pgtest"
)

const queuesFile = `queues:
  orders: {attributes: {VisibilityTimeout: 60}, deadLetter: {queue: orders-dead, maxReceiveCount: 3}, tags: {team: shop}}
  orders-dead: {}
topics:
  events: {subscriptions: [{queue: orders, raw: true, filter: {kind: [order]}}]}
`

func writeFile(t *testing.T, m *harness.Machine, text string) string {
	t.Helper()
	path := filepath.Join(m.Home, "queues.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// unsigned makes a request with headers given as names and values in turn.
func unsigned(t *testing.T, server *harness.Server, route string, headers ...string) (int, string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request := harness.NewRequest(t.Context(), method, server.URL+path, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	status, body, err := harness.Do(harness.Client, request)
	require.NoError(t, err)
	return status, string(body)
}

func TestDevTakesAnyoneAndKeepsNothing(t *testing.T) {
	t.Parallel()
	scratch := pgtest.TempDir(t)
	m := newMachine(t, settings{"TMPDIR": scratch, "DATABASE_URL": "mysql://meant-for-the-app", "SLUICE_MASTER_KEY": "not one"})
	folders := func() []string { found, _ := filepath.Glob(scratch + "/*"); return found }
	dev := m.Start("dev", "--file", writeFile(t, m, queuesFile)).AwaitReady()
	client := harness.Credentials{AccessKey: "x", Secret: "x"}.Client(dev.URL, func(o *sqs.Options) { o.Region = "elasticmq" })

	send(t, client, new(dev.URL+"/queue/orders"), "signed with anything")
	for _, route := range []string{
		"POST /000000000000/orders?Action=SendMessage&MessageBody=unsigned",
		"POST /?Action=Publish&TopicArn=arn:aws:sns:us-east-1:000000000000:events&Message=published" +
			"&MessageAttributes.entry.1.Name=kind&MessageAttributes.entry.1.Value.DataType=String&MessageAttributes.entry.1.Value.StringValue=order",
		"GET /api/queues/orders-dead",
	} {
		status, body := unsigned(t, dev, route)
		assert.Equal(t, http.StatusOK, status, body)
	}
	assert.ElementsMatch(t, []string{"signed with anything", "unsigned", "published"}, receive(t, client, new("http://elsewhere/000000000000/orders")))
	for range 2 {
		url := createQueue(t, client, "again")
		for range 2 {
			_, err := client.PurgeQueue(t.Context(), &sqs.PurgeQueueInput{QueueUrl: url})
			require.NoError(t, err)
		}
		_, err := client.DeleteQueue(t.Context(), &sqs.DeleteQueueInput{QueueUrl: url})
		require.NoError(t, err)
	}

	const purge = " /?Action=PurgeQueue&QueueUrl=orders"
	for _, c := range []struct {
		status  int
		route   string
		headers []string
	}{
		{403, "POST" + purge, []string{"Host", "rebound.example:9324"}},
		{403, "GET /api/queues", []string{"Host", "localhost.rebound.example"}},
		{403, "POST" + purge, []string{"Origin", "https://other.example"}},
		{403, "GET" + purge, []string{"Sec-Fetch-Site", "cross-site"}},
		{403, "GET" + purge, []string{"User-Agent", "Mozilla/5.0"}},
		{403, "GET /api/queues", []string{"Sec-Fetch-Site", "same-site"}},
		{200, "GET /", []string{"Sec-Fetch-Site", "cross-site"}},
		{200, "POST" + purge, []string{"Host", "sqs:9324"}},
		{200, "GET /api/queues", []string{"Host", "[::1]:9324", "Sec-Fetch-Site", "same-origin"}},
		{400, "POST /", []string{"Authorization", "AWS4-HMAC-SHA256 Credential=x/20270101/us-east-1/s3/aws4_request"}},
		{404, "GET /admin/tenants", nil},
	} {
		status, body := unsigned(t, dev, c.route, c.headers...)
		assert.Equal(t, c.status, status, "%s %s: %s", c.route, c.headers, body)
	}

	require.Len(t, folders(), 1)
	dev.Kill()
	next := m.Start("dev").AwaitReady()
	assert.Len(t, folders(), 1, "a killed one's folder is removed")
	_, queues := unsigned(t, next, "GET /api/queues")
	assert.JSONEq(t, `{"items":[]}`, queues)
	next.Stop()
	assert.Empty(t, folders())
	assert.NoDirExists(t, m.DataDir)

	assert.Contains(t, m.Refused("dev", "--file", writeFile(t, m, "queues:\n  a: {attributes: {DelaySeconds: -1}}")), "queues.yaml: line 2: queue a")
	assert.Contains(t, m.Refused("dev", "--data-dir", m.DataDir), "--data-dir")
	assert.Empty(t, folders())
}

func TestDevAndServeNeverShareData(t *testing.T) {
	t.Parallel()
	m := newMachine(t, nil)
	kept := filepath.Join(m.Home, "kept")
	dev := m.Start("dev", "--keep", kept, "--file", writeFile(t, m, "region: eu-west-1\n"+queuesFile)).AwaitReady()
	anyone := func(server *harness.Server) *sqs.Client {
		return harness.Credentials{AccessKey: "test", Secret: "test"}.Client(server.URL, func(o *sqs.Options) { o.Region = "eu-west-1" })
	}
	send(t, anyone(dev), new("orders"), "kept")
	assert.Contains(t, m.With(settings{
		"DATABASE_URL": "postgres:///sluice?user=sluice&host=" + kept + "/postgres", "SLUICE_MASTER_KEY_FILE": kept + "/master.key",
	}).Refused("serve"), `"sluice dev"`)
	dev.Stop()
	assert.Contains(t, m.With(settings{"SLUICE_DATA_DIR": kept}).Refused("serve"), `"sluice dev"`)

	dev = m.Start("dev", "--keep", kept).AwaitReady()
	assert.Equal(t, []string{"kept"}, receive(t, anyone(dev), new("orders")))
	dev.Stop()

	server := m.With(settings{"SLUICE_DEV": "true", "SLUICE_ENV": "dev"}).Serve()
	_, err := anyone(server).ListQueues(t.Context(), nil)
	require.ErrorContains(t, err, "InvalidClientTokenId")
	assert.Equal(t, http.StatusUnauthorized, server.Status("/api/queues"))
	server.Stop()
	assert.Contains(t, m.Refused("dev", "--keep", m.DataDir), "only a folder that it has made")
}
