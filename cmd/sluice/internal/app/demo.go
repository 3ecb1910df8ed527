package app

import (
	"context"
	"fmt"

	"sluice/modules/identity"
	"sluice/modules/queue"
)

// demoName names both the demo tenant and its user.
const demoName = "demo"

// seedDemo creates the demo tenant, once in the database's life.
func (a *App) seedDemo(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx) // there is no second chance to finish
	password := RandomPassword()
	key, err := a.Identity.EnsureTenant(ctx, identity.NewTenant{Name: demoName, Login: demoName, Password: password})
	if err != nil {
		return fmt.Errorf("SLUICE_DEMO: create the demo tenant: %w", err)
	}
	if key == nil {
		return nil
	}
	// A warning, so that no log level short of error hides it.
	a.logger.WarnContext(ctx, "created the demo tenant; its credentials are logged only now",
		"tenant", demoName, "account_id", key.Tenant.AccountID,
		"access_key", key.AccessKey, "secret_key", key.Secret, "login", demoName, "password", password)
	if err := a.fillDemo(ctx, key.Tenant); err != nil {
		return fmt.Errorf("SLUICE_DEMO: create the sample queues: %w", err)
	}
	return nil
}

func (a *App) fillDemo(ctx context.Context, tenant *identity.Tenant) error {
	redrive := fmt.Sprintf(`{"deadLetterTargetArn":"arn:aws:sqs:%s:%s:orders-dlq","maxReceiveCount":3}`, DefaultRegion, tenant.AccountID)
	for _, sample := range []struct {
		name       string
		attributes map[string]string
		messages   []queue.Outgoing
	}{
		{"orders-dlq", nil, []queue.Outgoing{
			{Body: `{"order":1000,"item":"teapot","quantity":-1}`},
		}},
		{"orders", map[string]string{"RedrivePolicy": redrive}, []queue.Outgoing{
			{Body: `{"order":1001,"item":"kettle","quantity":1}`},
			{Body: `{"order":1002,"item":"самовар","quantity":2}`},
			{Body: `{"order":1003,"item":"cups","quantity":6}`, Attributes: []queue.Attribute{{Name: "priority", DataType: "String", StringValue: "high"}}},
		}},
		{"payments.fifo", map[string]string{"FifoQueue": "true", "ContentBasedDeduplication": "true"}, []queue.Outgoing{
			{Body: `{"order":1001,"step":"authorize"}`, GroupID: new("order-1001")},
			{Body: `{"order":1001,"step":"capture"}`, GroupID: new("order-1001")},
			{Body: `{"order":1002,"step":"authorize"}`, GroupID: new("order-1002")},
		}},
	} {
		if err := a.Queues.Create(ctx, tenant, queue.Definition{Name: sample.name, Region: DefaultRegion, Attributes: sample.attributes}); err != nil {
			return err
		}
		for _, message := range sample.messages {
			if _, err := a.Queues.Send(ctx, tenant, sample.name, message); err != nil {
				return err
			}
		}
	}
	return nil
}
