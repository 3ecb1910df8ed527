package lifecycle

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/pgtest"
)

func TestAKilledNodeLosesNoPush(t *testing.T) {
	t.Parallel()
	const messages = 40
	var (
		taken          sync.Map
		count, hanging atomic.Int32
		killed         atomic.Bool
	)
	endpoint := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if count.Load() >= messages/2 && !killed.Load() { // these calls die with their node
			hanging.Add(1)
			<-r.Context().Done()
		} else if _, repeated := taken.LoadOrStore(string(body), true); !repeated {
			count.Add(1)
		}
	}))
	t.Cleanup(endpoint.Close)

	m := newMachine(t, settings{"DATABASE_URL": pgtest.NewDatabase(t), "SLUICE_MASTER_KEY": harness.NewMasterKey(), "SLUICE_OUTBOUND_ALLOW": "127.0.0.1/32"})
	first := m.Serve()
	client := m.Credentials().Client(first.URL)
	created, err := client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: new("jobs"), Tags: map[string]string{"sluice:push": endpoint.URL}})
	require.NoError(t, err)
	for i := range messages {
		send(t, client, created.QueueUrl, fmt.Sprint(i))
	}
	harness.Await(t, "calls are under way", func() bool { return hanging.Load() > 0 })

	m.Serve()
	first.Kill()
	killed.Store(true)
	harness.Await(t, "the other node has pushed the rest", func() bool { return count.Load() == messages })
}
