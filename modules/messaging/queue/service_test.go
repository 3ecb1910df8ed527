package queue

import (
	"context"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/pgtest"
	"sluice/modules/platform/secrets"
)

const (
	deadline = 15 * time.Second
	tick     = 5 * time.Millisecond
	account  = "123456789012"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// node is a service with one tenant. Its jobs do not run: a test calls the jobs itself.
type node struct {
	*Service

	t      require.TestingT
	ctx    context.Context
	url    string
	db     *postgres.DB
	home   *pgxpool.Pool
	tenant *identity.Tenant

	slowPoll time.Duration
	reserve  func(context.Context, int) error
}

func newNode(t *testing.T) *node {
	t.Helper()
	url := pgtest.NewDatabase(t)
	return newNodeOn(t, url, pgtest.OpenURL(t, url))
}

func newNodeOn(t *testing.T, url string, db *postgres.DB) *node {
	t.Helper()
	scope := pgtest.NewScope(t, db)
	n := &node{t: t, ctx: t.Context(), url: url, db: db,
		tenant: &identity.Tenant{ID: scope.ID(), AccountID: account, Scope: scope}}
	n.restart()
	t.Cleanup(func() { n.Close() })
	return n
}

// peer is another node with the same tenant.
func (n *node) peer(t *testing.T) *node {
	t.Helper()
	tenant := *n.tenant
	peer := &node{t: t, ctx: n.ctx, url: n.url, db: pgtest.OpenURL(t, n.url), tenant: &tenant}
	tenant.Scope = peer.db.Tenant(tenant.ID)
	peer.restart()
	t.Cleanup(func() { peer.Close() })
	return peer
}

func (n *node) caller() *identity.Caller { return identity.Operator(n.tenant) }

func (n *node) restart() {
	if n.Service != nil {
		n.Close()
	}
	keyring, err := secrets.Load(n.ctx, n.db.Control(), secrets.MasterKeys{Current: make([]byte, secrets.KeySize)})
	require.NoError(n.t, err)
	runner, err := jobs.New(n.db, slog.Default())
	require.NoError(n.t, err)
	n.Service = New(Config{DB: n.db, Keyring: keyring, Jobs: runner, Operations: operation.NewStore(n.db, keyring, runner), Logger: slog.Default(), MaxPolls: 1000, SlowPoll: n.slowPoll, Reserve: n.reserve})
}

// create makes a queue from its name and then attribute names and values in turn.
func (n *node) create(name string, pairs ...string) {
	attributes := map[string]string{attrFIFO: fmt.Sprint(isFIFOName(name))}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		attributes[pairs[0]] = pairs[1]
	}
	require.NoError(n.t, n.Create(n.ctx, n.caller(), Definition{Name: name, Region: "us-east-1", Attributes: attributes}))
}

func arnOf(name string) string { return Ref{account, DefaultRegion, name}.ARN() }

func redriveTo(name string, count int) string {
	return fmt.Sprintf(`{"deadLetterTargetArn":%q,"maxReceiveCount":%d}`, arnOf(name), count)
}

// send sends each body, in the group if there is one. In a FIFO queue a body is its own deduplication id.
func (n *node) send(name, group string, bodies ...string) {
	for _, body := range bodies {
		_, err := n.Send(n.ctx, n.caller(), Named(name), outgoing(name, group, body))
		require.NoError(n.t, err)
	}
}

func outgoing(name, group, body string) Outgoing {
	message := Outgoing{Body: body, GroupID: orNull(group)}
	if isFIFOName(name) {
		message.DeduplicationID = &body
	}
	return message
}

func (n *node) receive(name string, most int) []Message {
	return n.receiveWith(name, ReceiveOptions{MaxMessages: &most})
}

func (n *node) receiveWith(name string, options ReceiveOptions) []Message {
	messages, err := n.Receive(n.ctx, n.caller(), Named(name), options)
	require.NoError(n.t, err)
	return messages
}

func (n *node) remove(name string, messages ...Message) {
	for _, message := range messages {
		outcomes, err := n.DeleteMessages(n.ctx, n.caller(), Named(name), one(message.ReceiptHandle))
		require.NoError(n.t, err)
		require.NoError(n.t, outcomes[0])
	}
}

func (n *node) change(name, handle string, timeout int) error {
	outcomes, err := n.ChangeVisibility(n.ctx, n.caller(), Named(name), one(VisibilityChange{ReceiptHandle: handle, Timeout: &timeout}))
	require.NoError(n.t, err)
	return outcomes[0]
}

func (n *node) depth(name string) [3]int64 {
	summary, err := n.Summary(n.ctx, n.caller(), Named(name))
	require.NoError(n.t, err)
	return [3]int64{summary.Visible, summary.InFlight, summary.Delayed}
}

func (n *node) exec(sql string, args ...any) {
	ctx, cancel := context.WithTimeout(n.ctx, time.Minute)
	defer cancel()
	require.NoError(n.t, n.tenant.Scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		_, err := conn.Exec(ctx, sql, args...)
		return err
	}))
}

func (n *node) number(sql string) (value int) {
	require.NoError(n.t, n.tenant.Scope.Read(n.ctx, func(ctx context.Context, conn postgres.Conn) error {
		return conn.QueryRow(ctx, sql).Scan(&value)
	}))
	return value
}

// statistic asks the server that stores the tenant's rows about itself.
func (n *node) statistic(t *testing.T, sql string) (value int) {
	t.Helper()
	if n.home == nil {
		var err error
		n.home, err = pgxpool.New(n.ctx, pgtest.Home(t, n.url, n.tenant.Schema()))
		require.NoError(t, err)
		t.Cleanup(n.home.Close)
	}
	require.NoError(t, n.home.QueryRow(n.ctx, sql).Scan(&value))
	return value
}

func (n *node) count(table string) int {
	return n.number(`SELECT count(*) FROM tenant."` + table + `"`)
}

// fill stores many unencrypted messages at once, behind the service's back. group is an SQL expression of i.
func (n *node) fill(name string, count int, group string) {
	n.exec(`INSERT INTO tenant."Messages" ("QueueId", "VisibleAt", "SentAt", "MessageId", "Encrypted", "GroupId", "DedupId", "Body")
		SELECT $1::bigint, clock_timestamp(), now(), gen_random_uuid(), false, `+group+`, CASE WHEN $2::bool THEN i::text END, 'filler'
		FROM generate_series(1, $3::int) i`, n.number(`SELECT "Id" FROM tenant."Queues" WHERE "Name" = '`+name+`'`), isFIFOName(name), count)
	n.exec(`WITH heads AS (SELECT "QueueId", "GroupId", min("Seq") AS seq FROM tenant."Messages" WHERE "DedupId" IS NOT NULL GROUP BY 1, 2),
			made AS (INSERT INTO tenant."MessageGroups" SELECT "QueueId", "GroupId" FROM heads ON CONFLICT DO NOTHING RETURNING *)
		INSERT INTO tenant."GroupHeads" SELECT "QueueId", "GroupId", seq, now() FROM heads JOIN made USING ("QueueId", "GroupId")`)
}

// advance lets time pass, by ageing every row. The restart drops the lanes' marks, which would now lie in the future.
func (n *node) advance(seconds int) {
	n.exec(fmt.Sprintf(`
		UPDATE tenant."Messages" SET "VisibleAt" = (SELECT "VisibleAt" - %[1]s), "SentAt" = (SELECT "SentAt" - %[1]s),
			"ReceivedAt" = (SELECT "ReceivedAt" - %[1]s), "FirstReceivedAt" = (SELECT "FirstReceivedAt" - %[1]s);
		UPDATE tenant."GroupHeads" SET "AvailableAt" = (SELECT "AvailableAt" - %[1]s), "EmptySince" = (SELECT "EmptySince" - %[1]s);
		UPDATE tenant."Deduplications" SET "ExpiresAt" = (SELECT "ExpiresAt" - %[1]s);
		UPDATE tenant."ReceiveAttempts" SET "ExpiresAt" = (SELECT "ExpiresAt" - %[1]s), "VisibleAt" = (SELECT "VisibleAt" - %[1]s);
		UPDATE tenant."Queues" SET "PurgedAt" = (SELECT "PurgedAt" - %[1]s);
		UPDATE tenant."MoveTasks" SET "NextBatchAt" = (SELECT "NextBatchAt" - %[1]s);
		UPDATE tenant."DeletedQueues" SET "DeletedAt" = (SELECT "DeletedAt" - %[1]s)`, fmt.Sprintf("interval '%d s'", seconds)))
	n.restart()
}

// hold runs a statement in a transaction of its own, which stays open until the returned function is called.
func (n *node) hold(t *testing.T, sql string) (release func()) {
	t.Helper()
	conn, err := pgx.Connect(n.ctx, n.url)
	require.NoError(t, err)
	_, err = conn.Exec(n.ctx, `BEGIN; SET LOCAL search_path = `+n.tenant.Schema()+`; `+sql)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return func() {
		_, err := conn.Exec(n.ctx, "COMMIT")
		require.NoError(t, err)
	}
}

func (n *node) reclaimAll() time.Duration {
	for {
		again, err := n.reclaim(n.ctx, n.tenant.Scope)
		require.NoError(n.t, err)
		if again > 0 {
			return again
		}
	}
}

func bodies(messages []Message) []string {
	all := make([]string, len(messages))
	for i, message := range messages {
		all[i] = message.Body
	}
	return all
}

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

func TestAClosedServiceRefusesRetryably(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	n.send("jobs", "", "before")
	n.Close()
	n.Close()

	_, err := n.Send(n.ctx, n.caller(), Named("jobs"), Outgoing{Body: "after"})
	require.True(t, fault.Is(err, fault.Unavailable), err)
	require.Equal(t, 1, n.count("Messages"))
}
