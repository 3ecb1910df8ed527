package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"golang.org/x/sync/errgroup"

	"sluice/cmd/sluice/harness"
)

const sdkCallers = 32

func (l *lab) sdk(t tenant) (*sqs.Client, *sns.Client) {
	queues := harness.Credentials{AccessKey: t.AccessKey, Secret: t.SecretKey}.Client(l.server.URL, func(o *sqs.Options) { o.HTTPClient = harness.Client })
	o := queues.Options()
	return queues, sns.New(sns.Options{BaseEndpoint: o.BaseEndpoint, Region: o.Region, Credentials: o.Credentials, Retryer: o.Retryer, HTTPClient: o.HTTPClient})
}

// cost is a side of a comparison: the microseconds of Sluice's and PostgreSQL's processor time for a call. The SDK's own would hide the difference.
func (l *lab) cost(call func() error) func() float64 {
	return func() float64 {
		var calls atomic.Int64
		sluice, postgres := l.cpuSeconds(func() {
			var callers errgroup.Group
			for range sdkCallers {
				callers.Go(func() (err error) {
					for start := time.Now(); err == nil && time.Since(start) < l.duration; calls.Add(1) {
						err = call()
					}
					return err
				})
			}
			check(callers.Wait())
		})
		return (sluice + postgres) * 1e6 / float64(calls.Load())
	}
}

func topics(l *lab) {
	t, body := l.newTenant(), filler()["body"]
	queues, client := l.sdk(t)
	var arns []string
	for i := range 1000 {
		url := must(queues.CreateQueue(l.ctx, &sqs.CreateQueueInput{QueueName: new(fmt.Sprint("q", i))})).QueueUrl
		arns = append(arns, "arn:aws:sqs:us-east-1:"+path.Base(path.Dir(*url))+":"+path.Base(*url))
	}
	// With filters, the first ten subscriptions match.
	publishing := func(name string, subscriptions int, filtered bool) func() float64 {
		topic := must(client.CreateTopic(l.ctx, &sns.CreateTopicInput{Name: &name})).TopicArn
		for i := range subscriptions {
			input := &sns.SubscribeInput{TopicArn: topic, Protocol: new("sqs"), Endpoint: &arns[i], Attributes: map[string]string{"RawMessageDelivery": "true"}}
			if filtered {
				input.Attributes["FilterPolicy"] = `{"kind":["` + strconv.Itoa(i/10) + `"]}`
			}
			must(client.Subscribe(l.ctx, input))
		}
		return l.cost(func() error {
			input := &sns.PublishInput{TopicArn: topic, Message: &body}
			if filtered {
				input.MessageAttributes = map[string]types.MessageAttributeValue{"kind": {DataType: new("String"), StringValue: new("0")}}
			}
			_, err := client.Publish(l.ctx, input)
			return err
		})
	}
	costs := l.medians(l.cost(func() error {
		_, err := queues.SendMessage(l.ctx, &sqs.SendMessageInput{QueueUrl: new("q0"), MessageBody: &body})
		return err
	}), publishing("ten", 10, false), publishing("few", 10, true), publishing("many", 1000, true))
	note("a single send", costs[0], "µs")
	l.atMost("a publish to ten queues, to that", costs[1]/costs[0], 3, "×")
	l.atMost("ten matches among 1,000 subscriptions, to ten of ten", costs[3]/costs[2], 1.3, "×")
}

func push(l *lab) {
	const messages = 20_000
	var pushed atomic.Int64
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { pushed.Add(1) }))
	defer endpoint.Close()

	rate := l.medians(func() float64 {
		t := l.newTenant()
		l.fill(t, "jobs", messages, filler())
		queues, _ := l.sdk(t)
		pushed.Store(0)
		return messages * 1000 / milliseconds(func() {
			must(queues.TagQueue(l.ctx, &sqs.TagQueueInput{QueueUrl: new("jobs"), Tags: map[string]string{"sluice:push": endpoint.URL}}))
			for pushed.Load() < messages {
				check(l.ctx.Err())
				time.Sleep(harness.Tick)
			}
		})
	})
	l.atLeast("pushes to a local endpoint, eight at once", rate[0], 1000, "messages/s")
}
