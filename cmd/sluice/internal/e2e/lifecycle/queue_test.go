package lifecycle

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/require"
)

// createQueue returns a URL that works on any node, whatever its port.
func createQueue(t *testing.T, client *sqs.Client, name string) *string {
	t.Helper()
	created, err := client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: &name})
	require.NoError(t, err)
	return created.QueueUrl
}

func send(t *testing.T, client *sqs.Client, queue *string, body string) {
	t.Helper()
	_, err := client.SendMessage(t.Context(), &sqs.SendMessageInput{QueueUrl: queue, MessageBody: &body})
	require.NoError(t, err)
}

// receive takes up to ten visible messages and returns their bodies.
func receive(t *testing.T, client *sqs.Client, queue *string) (bodies []string) {
	t.Helper()
	received, err := client.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: queue, MaxNumberOfMessages: 10})
	require.NoError(t, err)
	for _, message := range received.Messages {
		bodies = append(bodies, *message.Body)
	}
	return bodies
}
