package account

import (
	"sluice/modules/accounts/transfer"
	"sluice/modules/platform/postgres"
)

// Transfer brings an account along as one whose login was revoked, so that its chats go on after the next sign-in. A login never leaves.
func Transfer() transfer.Part {
	return transfer.Part{Rules: []transfer.Rule{{
		Table: "TelegramAccounts",
		Export: func(_ *postgres.Scope, row transfer.Row) (bool, error) {
			delete(row, "Secret")
			return row["TelegramId"] != nil, nil // and not a sign-in under way
		},
		Import: func(im *transfer.Import, row transfer.Row) error {
			row["Status"], row["Secret"] = statusRevoked, nil
			im.Note("Telegram accounts are signed out: sign in to each again, and its chats go on where they were.")
			return nil
		},
	}}}
}
