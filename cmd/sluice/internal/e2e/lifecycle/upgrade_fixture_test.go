package lifecycle

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/embedded"
)

type (
	texts  = map[string]string
	object = map[string]any
)

const (
	formatsDir    = "testdata/formats"
	operatorToken = "the-operators-token-in-these-tests"
	plainUser     = "no-roles"
	storedPerson  = `{"id":7,"email":"ada@example.com"}`
	storedPost    = "Нужен разработчик на Go, пишите на hr@example.com"
)

// storedFormat describes the dump beside it. Its secrets open that dump only.
type storedFormat struct {
	DumpedAt time.Time
	// Folder has the files beside the embedded database, master.key among them.
	Folder texts
	// Password is that of admin and of plainUser.
	Password                               string
	TenantID, AccountID, AccessKey, Secret string
	// PlainKey is a key without roles, as POST /api/keys answered.
	PlainKey object
	// ReceiptHandle is that of the message in flight in the queue "busy".
	ReceiptHandle                   string
	OperationID, OperationMessageID string
	// Policies are by queue.
	Policies texts
	Export   object
}

func (f *storedFormat) settings() settings {
	return settings{"SLUICE_ADMIN_PASSWORD": f.Password, "SLUICE_ADMIN_TOKEN": operatorToken, "SLUICE_PUMP_INTERVAL": "0"}
}

// writeFolder leaves beside the embedded database only the files that the release left there.
func (f *storedFormat) writeFolder(t *testing.T, dir string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o700))
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, file := range files {
		if !file.IsDir() {
			require.NoError(t, os.Remove(filepath.Join(dir, file.Name())))
		}
	}
	for name, content := range f.Folder {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
}

// storedTenant is a client of a format's tenant.
type storedTenant struct {
	t *testing.T
	*storedFormat
	server *harness.Server
}

func regionOf(queue string) string {
	if strings.HasPrefix(queue, "eu-") {
		return "eu-west-1"
	}
	return "us-east-1"
}

// client signs for the queue's own region.
func (s storedTenant) client(queue string) *sqs.Client {
	return harness.Credentials{AccessKey: s.AccessKey, Secret: s.Secret}.Client(s.server.URL, func(o *sqs.Options) { o.Region = regionOf(queue) })
}

func (s storedTenant) url(queue string) *string {
	return new(s.server.URL + "/" + s.AccountID + "/" + queue)
}

func (s storedTenant) arn(queue string) string {
	return "arn:aws:sqs:" + regionOf(queue) + ":" + s.AccountID + ":" + queue
}

func (s storedTenant) redrivePolicy(queue string) string {
	return fmt.Sprintf(`{"deadLetterTargetArn":%q,"maxReceiveCount":1}`, s.arn(queue+"-dlq"))
}

func (s storedTenant) send(queue string, message sqs.SendMessageInput, options ...func(*sqs.Options)) (id string) {
	s.t.Helper()
	message.QueueUrl = s.url(queue)
	sent, err := s.client(queue).SendMessage(s.t.Context(), &message, options...)
	require.NoError(s.t, err, queue)
	return *sent.MessageId
}

func (s storedTenant) sendOnce() (id string) {
	s.t.Helper()
	return s.send("once", sqs.SendMessageInput{MessageBody: new("only once")}, sqs.WithAPIOptions(smithyhttp.SetHeaderValue("X-Operation-Id", s.OperationID)))
}

func (s storedTenant) receive(queue string) []types.Message {
	s.t.Helper()
	received, err := s.client(queue).ReceiveMessage(s.t.Context(), &sqs.ReceiveMessageInput{
		QueueUrl: s.url(queue), MaxNumberOfMessages: 10,
		MessageAttributeNames: []string{"All"}, MessageSystemAttributeNames: []types.MessageSystemAttributeName{"All"},
	})
	require.NoError(s.t, err, queue)
	return received.Messages
}

func (s storedTenant) attributes(queue string) texts {
	s.t.Helper()
	got, err := s.client(queue).GetQueueAttributes(s.t.Context(), &sqs.GetQueueAttributesInput{
		QueueUrl: s.url(queue), AttributeNames: []types.QueueAttributeName{"All"},
	})
	require.NoError(s.t, err, queue)
	return got.Attributes
}

// api makes a call that must succeed: as the operator under /admin, and else with the tenant's key.
func (s storedTenant) api(route, body string) (answer object) {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.server.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth(s.AccessKey, s.Secret)
	if strings.HasPrefix(path, "/admin") {
		request.Header.Set("Authorization", "Bearer "+operatorToken)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Less(s.t, response.StatusCode, 300, "%s: %s", route, text)
	require.NoError(s.t, json.Unmarshal(text, &answer))
	return answer
}

// withEmbedded runs the machine's embedded database, creating it if need be, without Sluice.
func withEmbedded(t *testing.T, m *harness.Machine, use func(url string)) {
	t.Helper()
	server, err := embedded.Open(t.Context(), embedded.Config{DataDir: m.DataDir, BinDir: os.Getenv("SLUICE_POSTGRES_BIN"), Disposable: true, EndsWithParent: true})
	require.NoError(t, err)
	defer func() { require.NoError(t, server.Close()) }()
	use(server.URL())
}

func shell(t *testing.T, m *harness.Machine, url, script, path string) {
	t.Helper()
	absolute, err := filepath.Abs(path)
	require.NoError(t, err)
	require.Zero(t, m.With(settings{"DATABASE_URL": url}).Spawn("sh", "-ec", script, "sh", absolute).Wait())
}
