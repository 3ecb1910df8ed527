package lifecycle

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/pgtest"
)

// pair is two nodes on one database, where each is known by its index.
type pair struct {
	t        *testing.T
	machines [2]*harness.Machine
	nodes    [2]atomic.Pointer[harness.Server]
	keys     harness.Credentials
	db, home *pgxpool.Pool // the second is where the rows are
	calls    atomic.Int64
}

func startPair(t *testing.T) *pair {
	t.Helper()
	p, url := &pair{t: t}, pgtest.NewDatabase(t)
	m := newMachine(t, settings{"SLUICE_MASTER_KEY": harness.NewMasterKey(), "SLUICE_PUMP_INTERVAL": "100ms"})
	for i := range p.nodes {
		p.machines[i] = m.With(settings{"DATABASE_URL": url + "&application_name=" + strconv.Itoa(i)})
		p.nodes[i].Store(p.machines[i].Serve())
	}
	p.keys = p.machines[0].Credentials()
	schema := p.machines[0].Run("psql", "-Atc", "SELECT current_schema()")
	connect := func(url string) *pgxpool.Pool {
		pool, err := pgxpool.New(t.Context(), url+"&search_path="+schema)
		require.NoError(t, err)
		t.Cleanup(pool.Close)
		return pool
	}
	p.db, p.home = connect(url), connect(pgtest.Home(t, url, schema))
	return p
}

// call tries the nodes in turn, under one operation id, until one answers.
func (p *pair) call(method, path, body string) {
	id := uuid.Must(uuid.NewV7()).String()
	for ctx := p.t.Context(); ctx.Err() == nil; time.Sleep(tick) {
		request, _ := http.NewRequestWithContext(ctx, method, p.nodes[p.calls.Add(1)%2].Load().URL+path, strings.NewReader(body))
		request.SetBasicAuth(p.keys.AccessKey, p.keys.Secret)
		request.Header.Set("X-Operation-Id", id)
		if answer, err := http.DefaultClient.Do(request); err == nil {
			answer.Body.Close()
			if answer.StatusCode != http.StatusServiceUnavailable {
				assert.Equal(p.t, http.StatusOK, answer.StatusCode)
				return
			}
		}
	}
}

func (p *pair) exec(sql string) {
	p.t.Helper()
	_, err := p.db.Exec(p.t.Context(), sql)
	require.NoError(p.t, err)
}

func (p *pair) count(rows string) (count int) {
	p.t.Helper()
	assert.NoError(p.t, p.db.QueryRow(p.t.Context(), "SELECT count(*) FROM "+rows).Scan(&count))
	return count
}

// killWriting kills a node in the middle of a transaction that has just written to a table, and starts it again.
func (p *pair) killWriting(table string) {
	p.t.Helper()
	gate, err := p.home.Begin(p.t.Context())
	require.NoError(p.t, err)
	defer gate.Rollback(context.Background()) //nolint:errcheck // opens the gate after a failure
	_, err = gate.Exec(p.t.Context(), "SELECT pg_advisory_xact_lock(hashtext($1))", table)
	require.NoError(p.t, err)

	var backend, victim int
	require.Eventually(p.t, func() bool { // a worker's backend is named after the coordinator's
		return p.home.QueryRow(p.t.Context(), `SELECT coalesce(right(substring(application_name, 'gpid=(\d+)'), 9)::int, pid) FROM pg_stat_activity
			WHERE $1 = ANY(pg_blocking_pids(pid))`, gate.Conn().PgConn().PID()).Scan(&backend) == nil &&
			p.db.QueryRow(p.t.Context(), `SELECT application_name::int FROM pg_stat_activity WHERE pid = $1`, backend).Scan(&victim) == nil
	}, timeout, tick, "nothing was written to %s", table)
	p.nodes[victim].Load().Kill()
	require.NoError(p.t, gate.Rollback(p.t.Context()))
	p.nodes[victim].Store(p.machines[victim].Serve())
}

// crashPost returns, in turn, a vacancy, its copy, a post too short to claim its text, and one refused after its claim.
func crashPost(n int) string {
	return []string{
		fmt.Sprintf("Вакансия: инженер проекта %d, зарплата 100 000 ₽", n),
		fmt.Sprintf("ВАКАНСИЯ: инженер проекта %d, зарплата 100 000 ₽!", n-1),
		fmt.Sprintf("Коротко %d", n),
		fmt.Sprintf("Вакансия: инженер проекта %d, оплата договорная", n),
	}[n%4]
}

func TestKilledPumpsLeaveOneOutcomeForEachPost(t *testing.T) {
	t.Parallel()
	p := startPair(t)
	p.call(http.MethodPatch, "/api/settings", `{"budgetRequiredHire":true,"similarDedup":false}`)
	_, err := p.keys.Client(p.nodes[0].Load().URL).CreateQueue(t.Context(), &sqs.CreateQueueInput{
		QueueName: new("cards"), Tags: map[string]string{"sluice:pipeline": "out"},
	})
	require.NoError(t, err)

	moments := []string{"QueueItems", "Cards", "DedupEntries", "RejectedItems", "OutcomeCounts"}
	p.exec(`CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS
		$$ BEGIN PERFORM pg_advisory_xact_lock_shared(hashtext(TG_ARGV[0])); RETURN NULL; END $$`)
	for _, table := range moments {
		p.exec(pgtest.WithTriggers(fmt.Sprintf(`CREATE TRIGGER gate AFTER INSERT ON %[1]q EXECUTE FUNCTION gate('%[1]s')`, table)))
	}

	var (
		sender sync.WaitGroup
		enough atomic.Bool
		posts  int
	)
	t.Cleanup(sender.Wait)
	sender.Go(func() {
		for ; (!enough.Load() || posts%4 > 0) && t.Context().Err() == nil; posts++ {
			// With no msgId, nothing but the pump keeps a post from being rejected twice.
			p.call(http.MethodPost, "/api/pipeline/ingest", fmt.Sprintf(`{"text":%q,"dialogId":"%d"}`, crashPost(posts), posts))
			time.Sleep(tick)
		}
	})
	for _, table := range moments {
		p.killWriting(table)
	}
	enough.Store(true)
	sender.Wait()
	require.Eventually(t, func() bool { return p.count(`"QueueItems"`) == 0 }, timeout, tick)

	t.Logf("%d posts", posts)
	const outcomes = `(SELECT "SourceDialogId"::int AS post, 'card' AS stage FROM "Cards" UNION ALL SELECT "DialogId"::int, "Stage" FROM "RejectedItems") o`
	assert.Equal(t, posts, p.count(outcomes))
	assert.Equal(t, posts, p.count(`(SELECT DISTINCT post FROM `+outcomes+` WHERE stage = (ARRAY['card', 'dup', 'length', 'budget'])[post % 4 + 1]) each`))
	assert.Equal(t, posts, p.count(`"OutcomeCounts", generate_series(1, "Count")`))
	assert.Equal(t, posts/4, p.count(`"DedupEntries"`))
	assert.Equal(t, posts/4, p.count(`"DedupEntries" JOIN "Cards" c ON c."Id" = "LeadId"`))
	assert.Equal(t, posts/4, p.count(`"Messages"`))
}
