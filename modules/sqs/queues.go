package sqs

import (
	"context"

	"sluice/modules/queue"
)

type createQueue struct {
	QueueName  *string
	Attributes pairs[string] `query:"Attribute"`
	Tags       pairs[string] `json:"tags" query:"Tag"`
}

type queueURLOutput struct {
	QueueURL string `json:"QueueUrl" xml:"QueueUrl"`
}

func (in *createQueue) run(ctx context.Context, c *call) (any, error) {
	if in.QueueName == nil {
		return nil, missingParameter("QueueName")
	}
	definition := queue.Definition{Name: *in.QueueName, Region: c.region, Attributes: in.Attributes.toMap(), Tags: in.Tags.toMap()}
	if err := c.queues.Create(ctx, c.tenant, definition); err != nil {
		return nil, err
	}
	return &queueURLOutput{c.queueURL(definition.Name)}, nil
}

type getQueueURL struct {
	QueueName string
	Owner     string `json:"QueueOwnerAWSAccountId"`
}

func (in *getQueueURL) run(ctx context.Context, c *call) (any, error) {
	if in.QueueName == "" {
		return nil, missingParameter("QueueName")
	}
	if in.Owner != "" && in.Owner != c.tenant.AccountID {
		return nil, queue.ErrNoQueue
	}
	if err := c.queues.Exists(ctx, c.tenant, in.QueueName); err != nil {
		return nil, err
	}
	return &queueURLOutput{c.queueURL(in.QueueName)}, nil
}

type listQueues struct {
	QueueNamePrefix string
	MaxResults      *int
	NextToken       string
}

type listQueuesOutput struct {
	QueueURLs []string `json:"QueueUrls,omitempty" xml:"QueueUrl"`
	NextToken string   `json:",omitzero" xml:",omitempty"`
}

func (in *listQueues) run(ctx context.Context, c *call) (any, error) {
	page, err := c.queues.List(ctx, c.tenant, in.QueueNamePrefix, queue.Page{MaxResults: in.MaxResults, NextToken: in.NextToken})
	if err != nil {
		return nil, err
	}
	return &listQueuesOutput{c.queueURLs(page.Names), page.NextToken}, nil
}

type deleteQueue struct{ onQueue }

func (in *deleteQueue) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	return nil, c.queues.Delete(ctx, c.tenant, name)
}

type purgeQueue struct{ onQueue }

func (in *purgeQueue) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	return nil, c.queues.Purge(ctx, c.tenant, name)
}

type getQueueAttributes struct {
	onQueue

	AttributeNames list[string] `query:"AttributeName"`
}

type queueAttributesOutput struct {
	Attributes pairs[string] `json:",omitzero" xml:"Attribute"`
}

func (in *getQueueAttributes) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	attributes, err := c.queues.Attributes(ctx, c.tenant, name, in.AttributeNames)
	if err != nil {
		return nil, err
	}
	return &queueAttributesOutput{sortedPairs(attributes)}, nil
}

type setQueueAttributes struct {
	onQueue

	Attributes pairs[string] `query:"Attribute"`
}

func (in *setQueueAttributes) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	return nil, c.queues.SetAttributes(ctx, c.tenant, name, in.Attributes.toMap())
}
