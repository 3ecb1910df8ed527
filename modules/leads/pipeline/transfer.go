package pipeline

import "sluice/modules/accounts/transfer"

// Transfer has the waiting posts read before the cards and rejects that they may become meanwhile.
func Transfer() transfer.Part {
	return transfer.Part{Rules: []transfer.Rule{{Table: "QueueItems", Turn: -1}}}
}
