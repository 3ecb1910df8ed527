package sqstest

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBatches(t *testing.T) {
	run := suite(t)

	run("faults of the whole batch", func(t *tenant) {
		q := t.standard(nil)
		for _, tc := range []struct {
			code string
			ids  []string
		}{
			{"EmptyBatchRequest", nil},
			{"TooManyEntriesInBatchRequest", strings.Split("abcdefghijk", "")},
			{"InvalidBatchEntryId", []string{"a", ""}},
			{"InvalidBatchEntryId", []string{"é"}},
			{"InvalidBatchEntryId", []string{strings.Repeat("i", 81)}},
			{"BatchEntryIdsNotDistinct", []string{"a", "b", "a"}},
		} {
			sends := []entry{}
			deletes := []types.DeleteMessageBatchRequestEntry{}
			changes := []types.ChangeMessageVisibilityBatchRequestEntry{}
			for _, id := range tc.ids {
				sends = append(sends, entry{Id: &id})
				deletes = append(deletes, types.DeleteMessageBatchRequestEntry{Id: &id, ReceiptHandle: new("h")})
				changes = append(changes, types.ChangeMessageVisibilityBatchRequestEntry{Id: &id, ReceiptHandle: new("h")})
			}
			t.refused(errorOf(q.sendBatch(sends...)), legacy+tc.code)
			t.refused(errorOf(t.sqs.DeleteMessageBatch(t.Context(), &sqs.DeleteMessageBatchInput{QueueUrl: q.url, Entries: deletes})), legacy+tc.code)
			t.refused(errorOf(t.sqs.ChangeMessageVisibilityBatch(t.Context(), &sqs.ChangeMessageVisibilityBatchInput{QueueUrl: q.url, Entries: changes})), legacy+tc.code)
		}
		assert.Empty(t, q.receive(10))
	})

	run("total size", func(t *tenant) {
		q := t.standard(nil)
		half := strings.Repeat("x", mebibyte/2)
		t.refused(errorOf(q.sendBatch(entry{MessageBody: &half}, entry{MessageBody: new(half + "x")})), legacy+"BatchRequestTooLong")
		assert.Empty(t, q.receive(10))
		sent, err := q.sendBatch(entry{MessageBody: &half, Id: new(strings.Repeat("i", 80))}, entry{MessageBody: &half})
		require.NoError(t, err)
		assert.Len(t, sent.Successful, 2)
	})

	run("a bad message fails alone", func(t *tenant) {
		q := t.standard(attributes{"MaximumMessageSize": "1024"})
		sent, err := q.sendBatch(
			entry{MessageBody: new("")}, entry{MessageBody: new("good")}, entry{MessageBody: new("\x02")}, entry{DelaySeconds: 901},
			entry{MessageBody: new(strings.Repeat("x", 1025))}, entry{MessageAttributes: values{"a": typed("Number", "x")}},
		)
		require.NoError(t, err)
		assert.Equal(t, map[string]string{
			"0": missingParameter, "2": "InvalidMessageContents", "3": invalidParameter, "4": invalidParameter, "5": invalidParameter,
		}, failureCodes(sent.Failed))
		assert.True(t, sent.Failed[0].SenderFault)
		require.Len(t, sent.Successful, 1)
		assert.Equal(t, "1", *sent.Successful[0].Id)
		assert.Equal(t, []string{"good"}, bodiesOf(q.receive(10)))
	})

	run("a bad handle fails alone", func(t *tenant) {
		q := t.standard(nil)
		q.send("a", "b", "c")
		got := q.receive(10)
		require.Len(t, got, 3)

		deleted, err := t.sqs.DeleteMessageBatch(t.Context(), &sqs.DeleteMessageBatchInput{QueueUrl: q.url, Entries: []types.DeleteMessageBatchRequestEntry{
			{Id: new("bad"), ReceiptHandle: new("?")}, {Id: new("once"), ReceiptHandle: got[0].ReceiptHandle}, {Id: new("twice"), ReceiptHandle: got[0].ReceiptHandle},
		}})
		require.NoError(t, err)
		assert.Len(t, deleted.Successful, 2)
		assert.Equal(t, map[string]string{"bad": invalidHandle}, failureCodes(deleted.Failed))

		changed, err := t.sqs.ChangeMessageVisibilityBatch(t.Context(), &sqs.ChangeMessageVisibilityBatchInput{QueueUrl: q.url, Entries: []types.ChangeMessageVisibilityBatchRequestEntry{
			{Id: new("gone"), ReceiptHandle: got[0].ReceiptHandle, VisibilityTimeout: 5},
			{Id: new("long"), ReceiptHandle: got[1].ReceiptHandle, VisibilityTimeout: 43201},
			{Id: new("bad"), ReceiptHandle: new("?"), VisibilityTimeout: 5},
			{Id: new("release"), ReceiptHandle: got[2].ReceiptHandle, VisibilityTimeout: 0}, // the SDK leaves a 0 out
		}})
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"gone": invalidParameter, "long": invalidParameter, "bad": invalidHandle}, failureCodes(changed.Failed))
		assert.Equal(t, bodiesOf(got[2:]), bodiesOf(q.receive(10)))
	})
}
