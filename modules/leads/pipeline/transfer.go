package pipeline

import (
	"context"

	"sluice/modules/accounts/transfer"
	"sluice/modules/platform/postgres"
)

// Transfer has the waiting posts read before the cards and rejects that they may become meanwhile.
func (s *Service) Transfer() transfer.Part {
	return transfer.Part{
		Rules: []transfer.Rule{{Table: "QueueItems", Turn: -1}},
		Finish: func(ctx context.Context, im *transfer.Import) error {
			return im.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
				return s.PostponeExpiryTx(ctx, tx, im.Tenant.Scope, im.Away)
			})
		},
	}
}
