package sqstest

import (
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUsageAndMetrics(t *testing.T) {
	rawSuite(t)("count what was accepted", func(t *tenant) {
		q := t.named("confidential", nil)
		q.receive(10)
		q.sendWith(sqs.SendMessageInput{MessageBody: new("é"), MessageAttributes: values{"k": typed("String", "v")}})
		t.refused(errorOf(q.trySend(sqs.SendMessageInput{DelaySeconds: -1})), invalidParameter)
		require.NoError(t, errorOf(q.sendBatch(append(slices.Repeat([]entry{{MessageBody: new("abc")}}, 7), entry{MessageBody: new("")})...)))
		got := q.receive(10)
		require.NoError(t, q.hide(got[0], 5))
		require.NoError(t, q.delete(got[0]))
		require.NoError(t, errorOf(t.sqs.DeleteMessageBatch(t.Context(), &sqs.DeleteMessageBatchInput{QueueUrl: q.url, Entries: []types.DeleteMessageBatchRequestEntry{
			{Id: new("a"), ReceiptHandle: got[1].ReceiptHandle}, {Id: new("b"), ReceiptHandle: got[2].ReceiptHandle}, {Id: new("c"), ReceiptHandle: new("?")},
		}})))
		forged := aws.Credentials{AccessKeyID: t.key.AccessKey, SecretAccessKey: "wrong"}
		t.jsonRequest("ListQueues", "{}").signAs(forged, time.Now()).do().refused("SignatureDoesNotMatch")

		assert.Equal(t, "2", t.metric(`sluice_sqs_requests_total{action="SendMessage",`))
		assert.Equal(t, "7", t.metric(`sluice_sqs_messages_total{action="SendMessageBatch",`))
		assert.Equal(t, "1", t.metric(`sluice_sqs_errors_total{action="SendMessage",code="InvalidParameterValue",`))
		exposed := t.request(http.MethodGet, t.server.URL+"/metrics", "").do().ok()
		for _, private := range []string{q.name, t.key.Tenant.ID.String(), t.key.Tenant.AccountID, t.key.AccessKey} {
			assert.NotContains(t, exposed, private)
		}

		require.NoError(t, t.server.Stop(), "stopping writes the usage")
		billed := map[string][3]int64{}
		for row, err := range t.server.StartNode(t).Billing.Usage(t.Context(), t.key.Tenant.ID, time.Now().Add(-2*time.Hour), time.Now().Add(time.Hour)) {
			require.NoError(t, err)
			sum := billed[row.Action]
			billed[row.Action] = [3]int64{sum[0] + row.Requests, sum[1] + row.Messages, sum[2] + row.Bytes}
		}
		assert.Equal(t, map[string][3]int64{ // requests, messages, bytes
			"CreateQueue": {1, 0, 0}, "SendMessage": {2, 1, 10}, "SendMessageBatch": {1, 7, 21}, "ReceiveMessage": {2, 8, 31},
			"ChangeMessageVisibility": {1, 1, 0}, "DeleteMessage": {1, 1, 0}, "DeleteMessageBatch": {1, 2, 0},
		}, billed)
	})
}

func TestWarmSendsLookNothingUp(t *testing.T) {
	rawSuite(t)("reads", func(t *tenant) {
		const sends = 100
		reads := func() int {
			count, err := strconv.Atoi(t.metric(`db_query_duration_seconds_count{env="test",kind="read"`))
			require.NoError(t, err)
			return count
		}
		q := t.standard(nil)
		before := reads()
		q.send(slices.Repeat([]string{"body"}, sends)...)
		assert.Less(t, reads()-before, sends/2, "only a cache that expires, or a background job, may read")
	})
}
