package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sluice/modules/leads/classify"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/rates"
	"sluice/modules/leads/settings"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/pgtest"
	"sluice/modules/platform/secrets"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	anOrder = "Нужно сверстать лендинг по готовому макету, пишите @studio_one"
	aResume = "#резюме Ищу работу тестировщиком, мой опыт два года"
)

func vacancy(n int) string {
	return fmt.Sprintf("Вакансия: инженер проекта %[1]d\nЗарплата: %[2]d ₽\nКонтакты: @employer_%[1]d", n, 100_000+1000*n)
}

// tenant is a pipeline with one tenant. Its jobs are not started, so nothing happens unasked.
type tenant struct {
	*Service

	tb    testing.TB
	scope *postgres.Scope
	log   *bytes.Buffer
}

func newTenant(tb testing.TB) tenant {
	tb.Helper()
	database, log := pgtest.Open(tb), &bytes.Buffer{}
	logger := slog.New(slog.NewTextHandler(log, nil))
	runner, err := jobs.New(database, logger)
	require.NoError(tb, err)
	keyring, err := secrets.Load(tb.Context(), database.Control(), secrets.MasterKeys{Current: make([]byte, secrets.KeySize)})
	require.NoError(tb, err)
	return tenant{tb: tb, log: log, scope: pgtest.NewScope(tb, database), Service: New(Config{
		DB: database, Jobs: runner, Kanban: kanban.New(), Settings: settings.New(rates.Bundled().Currencies()), Cleaner: ingress.New(nil), Logger: logger,
		Learner: classify.NewLearner(kanban.StandingTexts), LLM: classify.NewLLM(keyring, outbound.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})),
		Rates: func(context.Context) (rates.Table, error) { return rates.Bundled(), nil },
	})}
}

func (x tenant) set(changes string) {
	x.tb.Helper()
	var parsed settings.Changes
	require.NoError(x.tb, json.Unmarshal([]byte(changes), &parsed))
	_, err := x.config.Settings.Update(x.tb.Context(), x.scope, parsed)
	require.NoError(x.tb, err)
}

func (x tenant) submit(post Post) string {
	x.tb.Helper()
	post.DialogID = "chat"
	id, _, err := x.Submit(x.tb.Context(), x.scope, post)
	require.NoError(x.tb, err)
	return id
}

// process queues the texts, and pumps until the queue is empty.
func (x tenant) process(texts ...string) {
	x.tb.Helper()
	for _, text := range texts {
		x.submit(Post{Text: text})
	}
	_, err := x.pump(x.tb.Context(), x.scope)
	for err == nil && x.sql(`SELECT count(*) FROM tenant."QueueItems"`) != "0" {
		_, err = x.pump(x.tb.Context(), x.scope)
	}
	require.NoError(x.tb, err)
}

// pass runs one pass of the given sizes.
func (x tenant) pass(screen, classify int) {
	x.tb.Helper()
	require.NoError(x.tb, withLease(x.tb.Context(), x.scope, func(lease jobs.Lease) error {
		_, err := x.runPass(x.tb.Context(), x.scope, lease, batchSizes{screen, classify})
		return err
	}))
}

// cards and rejects come newest first.
func (x tenant) cards() []kanban.Card {
	x.tb.Helper()
	cards, _, err := x.config.Kanban.List(x.tb.Context(), x.scope, kanban.Listing{Limit: 100})
	require.NoError(x.tb, err)
	return cards
}

func (x tenant) rejects() []Reject {
	x.tb.Helper()
	rejects, _, err := x.Rejects(x.tb.Context(), x.scope, RejectFilter{}, 0, 100)
	require.NoError(x.tb, err)
	return rejects
}

// claims returns how many texts are claimed, and how many of them by a card.
func (x tenant) claims() string {
	x.tb.Helper()
	return x.sql(`SELECT count(*), count("LeadId") FROM tenant."DedupEntries"`)
}

// sql runs a statement, and returns its rows as psql -At would.
func (x tenant) sql(statement string) string {
	x.tb.Helper()
	var lines []string
	require.NoError(x.tb, x.scope.Write(x.tb.Context(), func(ctx context.Context, tx *postgres.Tx) error {
		rows, err := tx.Query(ctx, statement)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			values, err := rows.Values()
			if err != nil {
				return err
			}
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf(strings.Repeat("%v|", len(values)), values...), "|"))
		}
		return rows.Err()
	}))
	return strings.Join(lines, "\n")
}
