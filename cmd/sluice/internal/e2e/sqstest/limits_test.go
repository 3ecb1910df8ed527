package sqstest

import (
	"context"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"

	"sluice/cmd/sluice/internal/apptest"
)

func TestOneTenantsLongPollsLeaveRoomForOthers(t *testing.T) {
	const limit = 10
	run := rawSuite(t, apptest.Settings{"SLUICE_MAX_CONNECTIONS": "20"})
	run("the poll past the limit", func(t *tenant) {
		q := t.standard(nil)
		ctx, hangUp := context.WithCancel(t.Context())
		var polls sync.WaitGroup
		ended := make(chan error, limit+1)
		for range limit + 1 {
			polls.Go(func() {
				ended <- errorOf(t.sqs.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: q.url, WaitTimeSeconds: 20}))
			})
		}
		t.refused(<-ended, "RequestThrottled")
		assert.Empty(t, q.receive(1), "a short poll does not count")
		t.neighbour().standard(nil).receiveWith(sqs.ReceiveMessageInput{WaitTimeSeconds: 1})
		assert.Empty(t, ended, "the others still wait")

		hangUp()
		polls.Wait()
		t.eventually("their places are free", func() bool { return errorOf(q.tryReceive(sqs.ReceiveMessageInput{WaitTimeSeconds: 1})) == nil })
	})
}
