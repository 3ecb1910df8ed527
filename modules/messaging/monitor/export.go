package monitor

import (
	"context"
	"errors"
	"maps"
	"slices"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/transfer"
	"sluice/modules/messaging/queue"
	"sluice/modules/platform/notify"
)

// Exported is what a tenant's export holds of one queue's watching. It has no token or signing secret.
type Exported struct {
	Queue  string         `json:"queue"`
	Region string         `json:"region"`
	Alarms []Alarm        `json:"alarms"`
	Hours  []HistoryPoint `json:"hours"`
}

// Export emits the queues that have alarms or history. It leaves out the hours in which nothing happened.
func (s *Service) Export(ctx context.Context, tenant *identity.Tenant, emit func(Exported) error) error {
	totals, err := s.Totals(ctx, tenant.ID)
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(totals)) {
		q, err := s.config.Queues.Inspect(ctx, tenant.Scope, id)
		if errors.Is(err, queue.ErrNoQueue) {
			continue
		}
		record := Exported{Queue: q.Name, Region: q.Region}
		if err == nil {
			record.Alarms, err = s.alarms(ctx, identity.Operator(tenant), id)
		}
		if err == nil {
			record.Hours, err = s.history(ctx, tenant.ID, q, maxHours)
		}
		record.Hours = slices.DeleteFunc(record.Hours, func(p HistoryPoint) bool { return p.Sent+p.Received+p.Deleted+p.DeadLettered == 0 })
		if err == nil {
			err = emit(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Transfer brings the queues' history along, and the alarms without their secrets.
func (s *Service) Transfer() transfer.Part {
	return transfer.Part{Rules: []transfer.Rule{
		{Table: "control.queue_history"}, {Table: "control.queue_totals"},
		transfer.AddressRule("Alarms", s.config.Keyring, binding, func(im *transfer.Import, row transfer.Row, _ notify.Address) {
			if row.Text("Kind") == notify.Telegram {
				im.Note("Alarms to Telegram have no bot's token, and cannot send: add them again.")
			} else {
				im.Note("Alarms to webhooks sign with new secrets: add them again if the receiver checks signatures.")
			}
		}),
	}}
}
