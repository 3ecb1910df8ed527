package queue

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFanOutReportsEachQueueOnce(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("a")
	n.create("b")
	f := FanOut{From: n.tenant}
	for _, name := range []string{"a", "b", "a", "b", "b"} {
		to, err := n.Target(n.ctx, n.tenant, "", Ref{account, DefaultRegion, name})
		require.NoError(t, err)
		f.Copies = append(f.Copies, Copy{To: to, Message: func() Outgoing { return Outgoing{Body: name} }})
	}
	var sent []int64
	n.OnActivity = func(_ uuid.UUID, _ int64, counts Counts) { sent = append(sent, counts.Sent) }
	require.NoError(t, n.FanOut(n.ctx, f))
	assert.Equal(t, []int64{2, 3}, sent)
}
