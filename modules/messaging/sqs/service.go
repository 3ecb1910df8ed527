// Package sqs holds the actions of Amazon SQS. The wire is in package aws, and the
// rules of queues and messages are in package queue.
//
// Each action is an input struct whose run method calls the queue service and returns
// an output struct; actions.go lists them. A call finds its queue (queueurl.go), takes
// effect once if it has an operation id, and is billed to the queue's owner.
package sqs

import (
	"context"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits"
	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/fault"
)

// Usage counts what tenants are billed for.
type Usage interface {
	// Record counts one authenticated request. It must not block.
	Record(tenantID uuid.UUID, action string, messages, bytes int)
}

// Config holds the service's collaborators.
type Config struct {
	Queues *queue.Service
	Usage  Usage
	Limits *limits.Service
}

// New returns the service for an [aws.Handler].
func New(config Config) *aws.Service {
	return &aws.Service{Name: "sqs", Namespace: aws.SQSNamespace, Actions: actions, Serve: func(ctx context.Context, signed aws.Call) {
		c := &call{Call: signed, Config: &config, region: queue.RegionOf(signed.SignedRegion), owner: signed.Caller.Tenant}
		err := c.admit(ctx)
		if err == nil {
			err = c.Do(ctx, c)
		}
		payer := c.owner
		if fault.Is(err, fault.Forbidden) { // nobody pays for what they did not allow
			payer = c.Caller.Tenant
		}
		c.Usage.Record(payer.ID, c.Action.Name, c.Messages, c.Bytes)
		c.Finish(ctx, err)
	}}
}

// call is one request on its way through the service.
type call struct {
	aws.Call
	*Config

	input  input
	region string
	queue  queue.Ref        // of a queueInput
	owner  *identity.Tenant // the queue's, or else the caller's
}

// admit decodes a request, and finds the queue that it is about.
func (c *call) admit(ctx context.Context) error {
	decoded, err := c.Decode()
	c.input, _ = decoded.(input)
	target, ok := decoded.(queueInput)
	if err != nil || !ok {
		return err
	}
	if c.queue, err = target.locate(c); err != nil {
		return err
	}
	owner, err := c.Queues.Owner(ctx, c.Caller, c.queue)
	if err != nil || owner.ID == c.owner.ID {
		return err
	}
	if err := c.Limits.AdmitRequest(owner); err != nil { // or a second account would be a way round the owner's rate
		return err
	}
	c.owner = owner
	return nil
}

// Run and the next two implement [aws.Work].
func (c *call) Run(ctx context.Context) (any, error) { return c.input.run(ctx, c) }

func (c *call) IsExactlyOnce(ctx context.Context) (bool, error) {
	return c.Queues.IsExactlyOnce(ctx, c.Caller, c.queue)
}

func (c *call) Describe() (_ *identity.Tenant, _ any, about []string) {
	if c.region != queue.DefaultRegion {
		about = append(about, c.region)
	}
	if c.owner.ID != c.Caller.Tenant.ID {
		about = append(about, c.owner.AccountID)
	}
	return c.owner, c.input, about
}
