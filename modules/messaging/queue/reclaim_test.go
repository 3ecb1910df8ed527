package queue

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"sluice/modules/platform/jobs"
)

func TestReclaimDeletesOnlyWhatIsDead(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	for _, name := range []string{"expiring", "expiring.fifo", "purged", "purged.fifo", "deleted", "deleted.fifo"} {
		retention := "86400"
		if name[0] == 'e' {
			retention = "600"
		}
		n.create(name, attrRetention, retention)
		n.fill(name, reclaimBatch+10, "(i % 7)::text")
		n.send(name, "g", "old")
		require.Len(t, n.receiveWith(name, ReceiveOptions{VisibilityTimeout: new(5000), AttemptID: new("attempt")}), 1)
	}
	n.advance(600)
	for _, suffix := range []string{"", ".fifo"} {
		require.NoError(t, n.Purge(n.ctx, n.caller(), Named("purged"+suffix)))
		require.NoError(t, n.Delete(n.ctx, n.caller(), Named("deleted"+suffix)))
		n.send("expiring"+suffix, "g", "young")
		n.send("purged"+suffix, "g", "young")
	}

	require.LessOrEqual(t, n.reclaimAll(), time.Minute)
	require.Equal(t, 4, n.count("Messages"))
	require.Equal(t, 2, n.count("Deduplications"))
	require.Zero(t, n.count("ReceiveAttempts"))

	n.advance(300)
	require.InDelta(t, 300, n.reclaimAll().Seconds(), 60, "until the young messages expire")
	require.Zero(t, n.count("DeletedQueues"))
	require.Equal(t, [2]int{2, 2}, [2]int{n.count("MessageGroups"), n.count("GroupHeads")})
	require.Zero(t, n.count("Deduplications"))
	for _, name := range []string{"expiring", "expiring.fifo", "purged", "purged.fifo"} {
		require.Equal(t, []string{"young"}, bodies(n.receive(name, 10)), name)
	}
}

func TestReclaimTakesLargeMessagesAFewAtATime(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	n.fill("jobs", 40, "NULL")
	n.exec(`UPDATE tenant."Messages" SET "Body" = repeat('x', 1048576)::bytea`)
	require.NoError(t, n.Purge(n.ctx, n.caller(), Named("jobs")))

	_, err := n.reclaimQueues(n.ctx, n.tenant.Scope, time.Now()) // with time for one batch
	require.NoError(t, err)
	require.Equal(t, 24, n.count("Messages"))
	n.reclaimAll()
	require.Zero(t, n.count("Messages"))
}

func TestATenantWithoutQueuesNeedsNoReclaim(t *testing.T) {
	t.Parallel()
	require.Equal(t, jobs.Never, newNode(t).reclaimAll())
}

func TestALongerRetentionBringsNothingBack(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs", attrRetention, "60")
	n.send("jobs", "", "expired")
	n.advance(60)
	n.send("jobs", "", "live")
	require.NoError(t, n.SetAttributes(n.ctx, n.caller(), Named("jobs"), map[string]string{attrRetention: "600"}))
	require.Equal(t, []string{"live"}, bodies(n.receive("jobs", 10)))
}

func TestADeletedNameIsFreeAfterAMinuteAndEmpty(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	n.send("jobs", "", "old")
	require.NoError(t, n.Delete(n.ctx, n.caller(), Named("jobs")))
	require.Equal(t, CodeQueueDeletedRecently, codeOf(n.Create(n.ctx, n.caller(), Definition{Name: "jobs"})))
	n.advance(60)
	n.create("jobs")
	require.Empty(t, n.receive("jobs", 10))
}
