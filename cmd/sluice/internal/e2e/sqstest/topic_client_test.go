package sqstest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	snstypes "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/smithy-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var rawDelivery = attributes{"RawMessageDelivery": "true"}

// topic is an existing topic. Its methods fail the test on an error, unless they return one.
type topic struct {
	t   *tenant
	sns *sns.Client
	arn *string
}

func (t *tenant) sns(options ...func(*sns.Options)) *sns.Client {
	return sns.New(sns.Options{
		BaseEndpoint: &t.server.URL, Region: t.sqs.Options().Region, Retryer: aws.NopRetryer{},
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return t.credentials(), nil }),
	}, options...)
}

// topic creates one, which is FIFO if the suffix says so.
func (t *tenant) topic(suffix string, given attributes) *topic {
	t.Helper()
	made, err := t.sns().CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("t" + rand.Text()[:8] + suffix), Attributes: given})
	require.NoError(t, err)
	return &topic{t, t.sns(), made.TopicArn}
}

// as returns the same ARN in another's hands, or through another node.
func (p *topic) as(t *tenant, options ...func(*sns.Options)) *topic {
	return &topic{t, t.sns(options...), p.arn}
}

func (p *topic) trySubscribe(queueARN string, given attributes) (*string, error) {
	made, err := p.sns.Subscribe(p.t.Context(), &sns.SubscribeInput{TopicArn: p.arn, Protocol: new("sqs"), Endpoint: &queueARN, Attributes: given})
	if err != nil {
		return nil, err
	}
	return made.SubscriptionArn, nil
}

func (p *topic) subscribe(q *queue, given attributes) *string {
	p.t.Helper()
	arn, err := p.trySubscribe(q.arn(), given)
	require.NoError(p.t, err)
	return arn
}

// feed subscribes a new standard queue.
func (p *topic) feed(given attributes) *queue {
	p.t.Helper()
	q := p.t.standard(nil)
	p.subscribe(q, given)
	return q
}

func (p *topic) subscription(arn *string) attributes {
	p.t.Helper()
	got, err := p.sns.GetSubscriptionAttributes(p.t.Context(), &sns.GetSubscriptionAttributesInput{SubscriptionArn: arn})
	require.NoError(p.t, err)
	return got.Attributes
}

func (p *topic) tryPublish(input sns.PublishInput) (*sns.PublishOutput, error) {
	input.TopicArn = p.arn
	return p.sns.Publish(p.t.Context(), &input)
}

func (p *topic) publishWith(input sns.PublishInput) *sns.PublishOutput {
	p.t.Helper()
	published, err := p.tryPublish(input)
	require.NoError(p.t, err)
	return published
}

func (p *topic) publish(bodies ...string) {
	p.t.Helper()
	for _, body := range bodies {
		p.publishWith(sns.PublishInput{Message: &body})
	}
}

func ofKind(kind string) map[string]snstypes.MessageAttributeValue {
	return map[string]snstypes.MessageAttributeValue{"kind": {DataType: new("String"), StringValue: &kind}}
}

// bodies receives what is visible, up to ten.
func (q *queue) bodies() []string { return bodiesOf(q.receive(10)) }

func (q *queue) nextEnvelope() (envelope map[string]any) {
	q.t.Helper()
	require.NoError(q.t, json.Unmarshal([]byte(*q.next().Body), &envelope))
	return envelope
}

// refusedBySNS asserts an error's status, code and a part of its message, given as "404 NotFound part".
func (t *tenant) refusedBySNS(err error, want string) {
	t.Helper()
	var (
		api      smithy.APIError
		response *awshttp.ResponseError
	)
	if assert.ErrorAs(t, err, &api, want) && assert.ErrorAs(t, err, &response) {
		parts := strings.SplitN(want+" ", " ", 3)
		assert.Equal(t, parts[0]+" "+parts[1], response.Response.Status[:4]+api.ErrorCode(), api.ErrorMessage())
		assert.Contains(t, api.ErrorMessage(), strings.TrimSpace(parts[2]))
	}
}
