package kanban_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/kanban"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
)

func TestUndoTakesBackAMoveAndItsLabel(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	moves, board, id := record(&x.OnMove), x.board(), x.add("a")
	x.move(id, board)
	x.move(id, board) // changes nothing
	x.move(id, kanban.Taken)
	spam, err := x.Edit(t.Context(), x.scope, id, kanban.Edit{Col: kanban.Trash, Spam: true})
	require.NoError(t, err)
	assert.True(t, spam.Spam)
	assert.Equal(t, kanban.Taken, x.undo(id))

	var labels [][2]string
	for _, move := range slices.Concat(*moves...) {
		labels = append(labels, [2]string{move.OldLabel, move.Label})
	}
	assert.Equal(t, [][2]string{{"", board}, {board, board}, {board, kanban.LabelSpam}, {kanban.LabelSpam, board}}, labels)
}

func TestNoCardStaysOnOrReturnsToADeletedBoard(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	deleted, board, stayed, left := record(&x.OnBoardDelete), x.board(), x.add("stayed"), x.add("left")
	x.move(stayed, board)
	x.move(left, board)
	x.move(left, kanban.Trash)
	require.NoError(t, x.DeleteBoard(t.Context(), x.scope, board))

	assert.Equal(t, []string{board}, *deleted)
	assert.Equal(t, []string{"stayed"}, x.list(kanban.Filter{Col: kanban.Inbox}))
	assert.Equal(t, kanban.Inbox, x.undo(left))
	_, err := x.Edit(t.Context(), x.scope, left, kanban.Edit{Col: board})
	assert.True(t, fault.Is(err, fault.Invalid), err)
}

func TestAHooksErrorUndoesTheMove(t *testing.T) {
	t.Parallel()
	x := newTenant(t)
	x.OnMove.Add(func(context.Context, *postgres.Tx, *postgres.Scope, []kanban.Move) error { return assert.AnError })
	_, err := x.Edit(t.Context(), x.scope, x.add("a"), kanban.Edit{Col: kanban.Taken})
	require.ErrorIs(t, err, assert.AnError)
	assert.Equal(t, []string{"a"}, x.list(kanban.Filter{Col: kanban.Inbox}))
}
