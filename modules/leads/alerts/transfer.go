package alerts

import (
	"sluice/modules/accounts/transfer"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
)

// Transfer brings alerts along without their secrets. A destination is a digest by this server's key, so the paces stay behind.
func (s *Service) Transfer() transfer.Part {
	alerts := transfer.AddressRule("Alerts", s.config.Keyring, binding, func(im *transfer.Import, row transfer.Row, to notify.Address) {
		if row["Destination"] = transfer.Bytes(s.destination(to)); row.Text("Kind") == notify.Telegram {
			row["Enabled"] = false
			im.Note("Alerts to Telegram are off: give each its bot's token, and switch it on.")
		} else {
			im.Note("Alerts to webhooks sign with new secrets: have each make one, and give that to its receiver.")
		}
	})
	withAddress := alerts.Export
	alerts.Export = func(scope *postgres.Scope, row transfer.Row) (bool, error) {
		delete(row, "Destination")
		return withAddress(scope, row)
	}
	return transfer.Part{Rules: []transfer.Rule{alerts, {Table: "AlertPaces", Skip: true}}}
}
