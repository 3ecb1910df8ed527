package sqstest

import (
	"context"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/platform/postgres/pgtest"
)

// The setting is the whole cluster's, so this test does not run in parallel.
func TestARepeatWaitsForTheSynchronousStandbyToo(t *testing.T) {
	server := apptest.Start(t)
	user := (&tenant{T: t}).at(server, server.NewTenant(t))
	q := user.standard(nil)
	once := q.asOneOperation()
	once.send("a")
	handle := q.next().ReceiptHandle
	repeats := map[string]func(context.Context) error{
		"send": func(ctx context.Context) error {
			return errorOf(once.t.sqs.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: q.url, MessageBody: new("a")}))
		},
		"delete": func(ctx context.Context) error {
			return errorOf(user.sqs.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: q.url, ReceiptHandle: handle}))
		},
	}
	require.NoError(t, repeats["delete"](t.Context()))

	home := pgtest.Home(t, server.DatabaseURL, user.key.Tenant.Schema())
	awaitStandby := func(name string) {
		pgtest.AlterSystem(t, home, "synchronous_standby_names", name)
	}
	defer awaitStandby("")
	awaitStandby("absent")
	waits := func(call func(context.Context) error) bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		return call(ctx) != nil
	}
	user.eventually("commits wait", func() bool { return waits(user.key.Tenant.Scope.Confirm) })
	for name, repeat := range repeats {
		assert.True(t, waits(repeat), "a repeated %s was acknowledged", name)
	}

	awaitStandby("")
	for _, repeat := range repeats {
		user.eventually("the repeat succeeds", func() bool { return repeat(t.Context()) == nil })
	}
}
