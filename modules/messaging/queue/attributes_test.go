package queue

import (
	"testing"

	"github.com/stretchr/testify/require"

	"sluice/modules/platform/fault"
)

// Terraform sets what it has read, and waits until it reads the same again.
func FuzzQueueAttribute(f *testing.F) {
	f.Add(attrRedrive, `{"deadLetterTargetArn":"arn:aws:sqs:us-east-1:123456789012:dead","maxReceiveCount":"5"}`, false)
	f.Add("RedriveAllowPolicy", `{"redrivePermission":"byQueue","sourceQueueArns":["arn:aws:sqs:r:123456789012:q"]}`, false)
	f.Add("Policy", `{"Statement":[]}`, true)
	f.Add("VisibilityTimeout", "+030", true)
	f.Fuzz(func(t *testing.T, name, value string, fifo bool) {
		set, err := defaultAttributes(fifo).with(map[string]string{name: value})
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid), "%v", err)
			return
		}
		again, err := set.with(map[string]string{name: set[name]})
		require.NoError(t, err)
		require.Equal(t, set, again)
	})
}

func FuzzStoredAttributes(f *testing.F) {
	f.Add(encodeAttributes([]Attribute{{Name: "a", DataType: "String", StringValue: "b"}, {Name: "c", DataType: "Binary.x", BinaryValue: []byte{0}}}))
	f.Add([]byte{0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, stored []byte) {
		attributes, err := decodeAttributes(stored)
		if err != nil || CheckAttributes(attributes) != nil {
			return
		}
		again, err := decodeAttributes(encodeAttributes(attributes))
		require.NoError(t, err)
		require.ElementsMatch(t, attributes, again)
	})
}
