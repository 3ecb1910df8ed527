package sources

import "sluice/modules/accounts/transfer"

// Transfer brings sources along with their cursors. One that had a secret comes paused, and says why.
func Transfer() transfer.Part {
	return transfer.Part{Rules: []transfer.Rule{{
		// Before the posts: a cursor that is behind them reads some again, where one ahead would miss some.
		Table: "Sources", Turn: -2, Export: transfer.HideSecret("Secret"),
		Import: func(im *transfer.Import, row transfer.Row) error {
			if row.HadSecret("Secret") {
				row["Enabled"], row["LastErrorAt"], row["LastErrorCode"] = false, im.Tenant.Scope.Now(), "no_secret"
				row["LastError"] = "Токен или пароль не переносится с экспортом: введите его снова"
				row["LastErrorEn"] = "An export holds no token or password: enter it again"
				im.Note("Bots, and feeds with a password or token, are paused: give each bot its token, and add each such feed again.")
			}
			return nil
		},
	}}}
}
