package classify

import "sluice/modules/accounts/transfer"

// Transfer leaves the LLM's key behind.
func Transfer() transfer.Part {
	return transfer.Part{Rules: []transfer.Rule{{
		Table: "LlmSettings", Export: transfer.HideSecret("SealedKey"),
		Import: func(im *transfer.Import, row transfer.Row) error {
			if row.HadSecret("SealedKey") {
				im.Note("The LLM has no key: enter it again.")
			}
			return nil
		},
	}}}
}
