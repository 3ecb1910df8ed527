package kanban_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"sluice/modules/leads/kanban"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// tenant is the service with one tenant.
type tenant struct {
	*kanban.Service

	t     *testing.T
	scope *postgres.Scope
}

func newTenant(t *testing.T) tenant {
	t.Helper()
	return tenant{kanban.New(), t, pgtest.NewScope(t, pgtest.Open(t))}
}

// add stores a card in the inbox, and returns its id.
func (x tenant) add(text string) string {
	x.t.Helper()
	card := kanban.Card{ID: dbutil.NewID("l_"), Col: kanban.Inbox, SourceMsg: text, ReceivedAt: time.Now().UnixMilli()}
	require.NoError(x.t, x.scope.Write(x.t.Context(), func(ctx context.Context, tx *postgres.Tx) error {
		_, err := x.AddTx(ctx, tx, []kanban.Draft{{Card: card}})
		return err
	}))
	return card.ID
}

func (x tenant) board() string {
	x.t.Helper()
	board, err := x.CreateBoard(x.t.Context(), x.scope, kanban.BoardChange{Name: new("Go")})
	require.NoError(x.t, err)
	return board.ID
}

func (x tenant) move(id, col string) {
	x.t.Helper()
	_, err := x.Edit(x.t.Context(), x.scope, id, kanban.Edit{Col: col})
	require.NoError(x.t, err)
}

func (x tenant) undo(id string) (col string) {
	x.t.Helper()
	card, err := x.Undo(x.t.Context(), x.scope, id, "")
	require.NoError(x.t, err)
	return card.Col
}

func (x tenant) exec(statement string, args ...any) {
	x.t.Helper()
	require.NoError(x.t, x.scope.Write(x.t.Context(), func(ctx context.Context, tx *postgres.Tx) error {
		_, err := tx.Exec(ctx, statement, args...)
		return err
	}))
}

func (x tenant) list(filter kanban.Filter) []string {
	x.t.Helper()
	cards, _, err := x.List(x.t.Context(), x.scope, kanban.Listing{Filter: filter, Limit: 100})
	require.NoError(x.t, err)
	return texts(cards)
}

func (x tenant) search(typed string) []string {
	x.t.Helper()
	cards, err := x.Search(x.t.Context(), x.scope, typed)
	require.NoError(x.t, err)
	return texts(cards)
}

func texts(cards []kanban.Card) (all []string) {
	for _, card := range cards {
		all = append(all, card.SourceMsg)
	}
	return all
}

// record keeps what a hook is told.
func record[Change any](hooks *dbutil.Hooks[Change]) *[]Change {
	var told []Change
	hooks.Add(func(_ context.Context, _ *postgres.Tx, _ *postgres.Scope, change Change) error {
		told = append(told, change)
		return nil
	})
	return &told
}
