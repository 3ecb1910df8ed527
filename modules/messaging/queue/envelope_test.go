package queue

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBodiesAndAttributesAreEncryptedUnlessTurnedOff(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	message := Outgoing{Body: "secret", Attributes: []Attribute{{Name: "key", DataType: "String", StringValue: "secret"}}}
	readable := `SELECT count(*) FROM tenant."Messages" WHERE position('secret' IN "Body" || "Attributes") > 0`
	n.create("jobs")

	_, err := n.Send(n.ctx, n.caller(), Named("jobs"), message)
	require.NoError(t, err)
	require.Zero(t, n.number(readable))

	require.NoError(t, n.SetAttributes(n.ctx, n.caller(), Named("jobs"), map[string]string{attrManagedSSE: "false"}))
	_, err = n.Send(n.ctx, n.caller(), Named("jobs"), message)
	require.NoError(t, err)
	require.Equal(t, 1, n.number(readable))

	got := n.peer(t).receive("jobs", 10)
	require.Equal(t, []string{"secret", "secret"}, bodies(got))
	require.Equal(t, message.Attributes, got[0].Attributes)
}

func TestADamagedMessageBlocksNothing(t *testing.T) {
	t.Parallel()
	n := newNode(t)
	n.create("jobs")
	n.send("jobs", "", "damaged")
	n.exec(`UPDATE tenant."Messages" SET "MessageId" = md5('another')::uuid`)
	n.send("jobs", "", "whole")
	require.Equal(t, []string{"whole"}, bodies(n.receive("jobs", 10)))
}

func TestAttributesMD5(t *testing.T) {
	t.Parallel()
	require.Equal(t, "a311262e065454b75da111d535b8dacd", AttributesMD5([]Attribute{{Name: "Hello", DataType: "String", StringValue: "There"}}))
	require.Empty(t, AttributesMD5(nil))
}
