package app

import (
	"slices"

	"sluice/modules/accounts/audit"
	auditapi "sluice/modules/accounts/audit/api"
	billingapi "sluice/modules/accounts/billing/api"
	identityapi "sluice/modules/accounts/identity/api"
	"sluice/modules/accounts/transfer"
	"sluice/modules/app/format1"
	"sluice/modules/leads/classify"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account"
	"sluice/modules/messaging/console"
	"sluice/modules/messaging/push"
	schemasapi "sluice/modules/messaging/schemas/api"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/httpapi"
)

// newTransfer gathers what every module puts in a tenant's export, and how that is read again.
func (a *App) newTransfer(auditLog *audit.Log) *transfer.Service {
	return transfer.New(transfer.Config{
		DB: a.Database.DB, Tenants: a.Identity, Limits: a.Limits, Jobs: a.jobs,
		Sections: slices.Concat(
			identityapi.Sections(a.Identity), []httpapi.Section{billingapi.Section(a.Billing)}, console.Sections(a.consoleConfig()),
			a.pipelineSections(), a.sourceSections(), []httpapi.Section{schemasapi.Section(a.Schemas), auditapi.Section(auditLog)},
		),
		Parts: func(format int) []transfer.Part {
			parts := []transfer.Part{
				a.Queues.Transfer(), topic.Transfer(), push.Transfer(), a.Monitor.Transfer(),
				a.Pipeline.Transfer(), classify.Transfer(), sources.Transfer(), account.Transfer(), a.Alerts.Transfer(),
			}
			if format == 1 {
				parts = append(parts, format1.Part(a.Schemas))
			}
			return parts
		},
	})
}
