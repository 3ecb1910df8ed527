package sqstest

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/accounts/identity"
)

const (
	mebibyte = 1 << 20
	timeout  = 15 * time.Second

	legacy           = "AWS.SimpleQueueService."
	noQueue          = legacy + "NonExistentQueue"
	invalidParameter = "InvalidParameterValue"
	missingParameter = "MissingParameter"
	denied           = "AccessDenied"
	invalidHandle    = "ReceiptHandleIsInvalid"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// runner runs a case with a tenant of its own.
type runner func(name string, test func(*tenant))

// suite starts a server. Each of its cases runs twice, with the SDK speaking either protocol.
func suite(t *testing.T, settings ...apptest.Settings) runner {
	t.Helper()
	run := rawSuite(t, settings...)
	return func(name string, test func(*tenant)) {
		run(name+" in JSON", test)
		run(name+" in Query", func(t *tenant) {
			t.speaksQuery = true
			test(t.at(t.server, t.key))
		})
	}
}

// rawSuite runs each case once: it chooses its own protocol, or needs the server to itself.
// Cases are parallel and suites are not, or every suite's server would be running before the first case.
func rawSuite(t *testing.T, settings ...apptest.Settings) runner {
	t.Helper()
	server := apptest.Start(t, settings...)
	t.Cleanup(func() {
		assert.NotContains(t, server.Logs(), `"level":"ERROR"`, "no request may cause an internal error")
	})
	return func(name string, test func(*tenant)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test((&tenant{T: t}).at(server, server.NewTenant(t)))
		})
	}
}

// tenant is a test case with its client.
type tenant struct {
	*testing.T

	server      *apptest.Server
	key         *identity.Key
	sqs         *sqs.Client
	region      string // the default if empty
	speaksQuery bool
}

// at returns the same case on another node, or with another key.
func (t *tenant) at(server *apptest.Server, key *identity.Key) *tenant {
	moved := &tenant{T: t.T, server: server, key: key, region: t.region, speaksQuery: t.speaksQuery}
	moved.sqs = moved.client()
	return moved
}

// in returns the same case with a client of another region.
func (t *tenant) in(region string) *tenant {
	moved := *t
	moved.region = region
	return moved.at(t.server, t.key)
}

// with returns the same case with a new key of its tenant.
func (t *tenant) with(spec identity.NewKey) *tenant {
	t.Helper()
	key, err := t.server.Identity.AddKey(t.Context(), identity.Operator(t.key.Tenant), spec)
	require.NoError(t, err)
	return t.at(t.server, key)
}

func (t *tenant) neighbour() *tenant { return t.at(t.server, t.server.NewTenant(t)) }

// step runs part of a case under its own name.
func (t *tenant) step(name string, part func(*tenant)) {
	t.Run(name, func(inner *testing.T) {
		step := *t
		step.T = inner
		part(&step)
	})
}

func (t *tenant) client(options ...func(*sqs.Options)) *sqs.Client {
	options = append(options, func(o *sqs.Options) { o.Region = cmp.Or(t.region, o.Region) })
	if t.speaksQuery {
		options = append(options, func(o *sqs.Options) {
			o.HTTPClient = translator{next: awshttp.NewBuildableClient(), credentials: t.credentials(), region: o.Region}
		})
	}
	return t.server.Client(t.key, options...)
}

// database connects to the server's database, with the tenant's schema on the search path.
func (t *tenant) database() *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), t.server.DatabaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	_, err = conn.Exec(t.Context(), "SET search_path = "+t.key.Tenant.Schema())
	require.NoError(t, err)
	return conn
}

// refused asserts the code that SDKs show for an error, and its status.
func (t *tenant) refused(err error, code string, about ...any) {
	t.Helper()
	var (
		api      smithy.APIError
		response *awshttp.ResponseError
	)
	if assert.ErrorAs(t, err, &api, about...) && assert.ErrorAs(t, err, &response) {
		assert.Equal(t, code, api.ErrorCode(), "%.200v: %s", fmt.Sprint(about...), api.ErrorMessage())
		assert.Equal(t, statusOf(code), response.HTTPStatusCode(), about...)
	}
}

func statusOf(code string) int {
	switch code {
	case invalidHandle, "ResourceNotFoundException":
		return 404
	case denied, legacy + "PurgeQueueInProgress", "OverLimit", "RequestThrottled", "MissingAuthenticationToken", "InvalidClientTokenId", "SignatureDoesNotMatch":
		return 403
	case "OperationIdConflict":
		return 409
	default:
		return 400
	}
}

// eventually polls on the test's own goroutine, so done may use require.
func (t *tenant) eventually(what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(timeout); !done(); time.Sleep(25 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// age moves every time stored for the tenant into the past, as if d had gone by.
func (t *tenant) age(d time.Duration) {
	t.Helper()
	conn := t.database()
	defer conn.Close(t.Context())

	rows, _ := conn.Query(t.Context(), `
		SELECT format('UPDATE %I.%I SET %s', table_schema, table_name,
			string_agg(format('%1$I = (SELECT %1$I - interval %2$L)', column_name, $2::text), ', '))
		FROM information_schema.columns
		WHERE table_schema = $1 AND data_type = 'timestamp with time zone'
		GROUP BY table_schema, table_name`, t.key.Tenant.Schema(), fmt.Sprint(d.Seconds(), " seconds"))
	updates, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	require.NotEmpty(t, updates)
	_, err = conn.Exec(t.Context(), strings.Join(updates, ";"))
	require.NoError(t, err)
}
