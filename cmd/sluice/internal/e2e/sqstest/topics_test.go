package sqstest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTopics(t *testing.T) {
	run := rawSuite(t)

	run("are created once, changed, tagged and deleted", func(t *tenant) {
		client, input := t.sns(), &sns.CreateTopicInput{Name: new("events"), Attributes: attributes{"DisplayName": "<Все>"}}
		made, err := client.CreateTopic(t.Context(), input)
		require.NoError(t, err)
		assert.Equal(t, "arn:aws:sns:us-east-1:"+t.key.Tenant.AccountID+":events", *made.TopicArn)
		require.NoError(t, errorOf(client.CreateTopic(t.Context(), input)))
		input.Attributes["DisplayName"] = "other"
		t.refusedBySNS(errorOf(client.CreateTopic(t.Context(), input)), "400 InvalidParameter different attributes")
		t.refusedBySNS(errorOf(client.CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("a.fifo")})), "400 InvalidParameter FifoTopic")

		set := &sns.SetTopicAttributesInput{TopicArn: made.TopicArn, AttributeName: new("SignatureVersion"), AttributeValue: new("2")}
		require.NoError(t, errorOf(client.SetTopicAttributes(t.Context(), set)))
		set.AttributeName = new("Owner")
		t.refusedBySNS(errorOf(client.SetTopicAttributes(t.Context(), set)), "400 InvalidParameter Owner")
		get := &sns.GetTopicAttributesInput{TopicArn: made.TopicArn}
		got, err := client.GetTopicAttributes(t.Context(), get)
		require.NoError(t, err)
		assert.Subset(t, got.Attributes, attributes{"DisplayName": "<Все>", "SignatureVersion": "2", "SubscriptionsConfirmed": "0"})

		tags := []snstypes.Tag{{Key: new("a"), Value: new("1")}, {Key: new("b"), Value: new("2")}}
		require.NoError(t, errorOf(client.TagResource(t.Context(), &sns.TagResourceInput{ResourceArn: made.TopicArn, Tags: tags})))
		require.NoError(t, errorOf(client.UntagResource(t.Context(), &sns.UntagResourceInput{ResourceArn: made.TopicArn, TagKeys: []string{"a"}})))
		listed, err := client.ListTagsForResource(t.Context(), &sns.ListTagsForResourceInput{ResourceArn: made.TopicArn})
		require.NoError(t, err)
		assert.Equal(t, tags[1:], listed.Tags)

		for range 2 {
			require.NoError(t, errorOf(client.DeleteTopic(t.Context(), &sns.DeleteTopicInput{TopicArn: made.TopicArn})))
		}
		t.refusedBySNS(errorOf(client.GetTopicAttributes(t.Context(), get)), "404 NotFound")
		t.refusedBySNS(errorOf(client.ListTagsForResource(t.Context(), &sns.ListTagsForResourceInput{ResourceArn: made.TopicArn})), "404 ResourceNotFound")
	})

	run("are listed in pages, by region, with their subscriptions", func(t *tenant) {
		first := t.topic("", nil)
		t.in("eu-west-1").topic("", nil)
		for i := range 101 {
			t.topic("", nil)
			require.NoError(t, errorOf(first.trySubscribe(fmt.Sprintf("arn:aws:sqs:us-east-1:%s:q%d", t.key.Tenant.AccountID, i), nil)))
		}
		var topics, subscriptions []int
		for pages := sns.NewListTopicsPaginator(t.sns(), nil); pages.HasMorePages(); {
			page, err := pages.NextPage(t.Context())
			require.NoError(t, err)
			topics = append(topics, len(page.Topics))
		}
		for pages := sns.NewListSubscriptionsByTopicPaginator(t.sns(), &sns.ListSubscriptionsByTopicInput{TopicArn: first.arn}); pages.HasMorePages(); {
			page, err := pages.NextPage(t.Context())
			require.NoError(t, err)
			subscriptions = append(subscriptions, len(page.Subscriptions))
		}
		assert.Equal(t, [][]int{{100, 2}, {100, 1}}, [][]int{topics, subscriptions})
		elsewhere, err := t.in("eu-west-1").sns().ListSubscriptions(t.Context(), nil)
		require.NoError(t, err)
		assert.Empty(t, elsewhere.Subscriptions)
	})

	run("take subscriptions of queues only", func(t *tenant) {
		p, q := t.topic("", nil), t.standard(nil)
		arn := p.subscribe(q, rawDelivery)
		assert.Equal(t, arn, p.subscribe(q, rawDelivery))
		assert.Subset(t, p.subscription(arn), attributes{"Protocol": "sqs", "Endpoint": q.arn(), "RawMessageDelivery": "true"})
		t.refusedBySNS(errorOf(p.trySubscribe(q.arn(), attributes{"RawMessageDelivery": "false"})), "400 InvalidParameter different attributes")
		t.refusedBySNS(errorOf(p.trySubscribe(*q.url, nil)), "400 InvalidParameter SQS endpoint ARN")
		t.refusedBySNS(errorOf(p.trySubscribe(t.fifo(nil).arn(), nil)), "400 InvalidParameter FIFO")
		t.refusedBySNS(errorOf(p.trySubscribe(t.standard(nil).arn(), attributes{"FilterPolicy": `{"a":[{"like":1}]}`})), `400 InvalidParameter "like", at "a"`)
		t.refusedBySNS(errorOf(p.sns.Subscribe(t.Context(), &sns.SubscribeInput{TopicArn: p.arn, Protocol: new("email"), Endpoint: new("a@b.example")})), `400 InvalidParameter "email"`)

		require.NoError(t, errorOf(p.sns.Unsubscribe(t.Context(), &sns.UnsubscribeInput{SubscriptionArn: arn})))
		p.publish("to nobody")
		assert.Empty(t, q.bodies())
	})

	run("are hidden from other tenants, and from keys without them in scope", func(t *tenant) {
		p := t.topic("", nil)
		q, name := p.feed(rawDelivery), (*p.arn)[strings.LastIndexByte(*p.arn, ':')+1:]
		message := sns.PublishInput{Message: new("hello")}

		stranger := p.as(t.neighbour())
		t.refusedBySNS(errorOf(stranger.tryPublish(message)), "404 NotFound")
		t.refusedBySNS(errorOf(stranger.trySubscribe(stranger.t.standard(nil).arn(), nil)), "404 NotFound")
		t.refusedBySNS(errorOf(p.as(t.scoped("send", q.name)).tryPublish(message)), "403 AccessDenied")
		t.refusedBySNS(errorOf(p.as(t.scoped("receive", name)).tryPublish(message)), "403 AccessDenied")
		t.refusedBySNS(errorOf(p.as(t.scoped("manage", name)).trySubscribe(t.standard(nil).arn(), nil)), "403 AccessDenied")
		assert.Empty(t, q.bodies())

		p.as(t.scoped("send", name)).publishWith(message)
		assert.Equal(t, []string{"hello"}, q.bodies())
	})
}
