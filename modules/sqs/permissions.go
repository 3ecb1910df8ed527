package sqs

import "context"

type addPermission struct {
	onQueue

	Label      string
	AccountIDs list[string] `json:"AWSAccountIds" query:"AWSAccountId"`
	Actions    list[string] `query:"ActionName"`
}

func (in *addPermission) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	return nil, c.queues.AddPermission(ctx, c.tenant, name, in.Label, in.AccountIDs, in.Actions)
}

type removePermission struct {
	onQueue

	Label string
}

func (in *removePermission) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	return nil, c.queues.RemovePermission(ctx, c.tenant, name, in.Label)
}
