package transfer

import (
	"context"
	"encoding/json"
	"time"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// accountsPart brings the users, the usage and the audit log. Access keys stay behind, since their secrets do.
func accountsPart(database *postgres.DB) Part {
	var chain audit.Chain
	return Part{
		Rules: []Rule{{Table: "Operations", Skip: true}, {Table: "control.usage", Skip: true}},
		Readers: map[string]Reader{
			"users": Each(func(im *Import, user struct {
				Login     string
				Roles     []string
				CreatedAt time.Time `json:"created_at"`
			}) error {
				if im.users = append(im.users, identity.User{Login: user.Login, Roles: user.Roles, CreatedAt: user.CreatedAt}); len(im.users) > identity.MaxUsers {
					return Invalid("there are more than %d", identity.MaxUsers)
				}
				return nil
			}),
			"usage": Each(func(im *Import, usage Row) error { return im.Add("control.usage", usage) }),
			"audit": func(ctx context.Context, im *Import, records []json.RawMessage) error {
				var entries []audit.Entry
				err := Each(func(_ *Import, e auditRecord) error {
					entries = append(entries, audit.Entry{
						Seq: e.Seq, At: e.At, Method: e.Method, Actor: e.Actor, Action: e.Action, Target: e.Target, Details: e.Details, OperationID: e.OperationID, TraceID: e.TraceID,
					})
					return nil
				})(ctx, im, records)
				if err != nil {
					return err
				}
				return database.Control().Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
					return chain.RestoreTx(ctx, tx, im.Tenant.ID, entries)
				})
			},
		},
	}
}

type auditRecord struct {
	Seq                           int64
	At                            time.Time
	Method, Actor, Action, Target string
	Details                       json.RawMessage
	OperationID                   string `json:"operation_id"`
	TraceID                       string `json:"trace_id"`
}

// AddressRule is for a table whose "Address" is a [notify.Address], sealed for the row's "Id". The chat or the URL travels. A bot's token
// does not, and a webhook gets a new signing secret. opened is given each row on its way in, with the address that it has got.
func AddressRule(table string, keyring *secrets.Keyring, binding func(*postgres.Scope, string) []byte, opened func(*Import, Row, notify.Address)) Rule {
	return Rule{
		Table: table,
		Export: func(scope *postgres.Scope, row Row) (bool, error) {
			sealed, err := row.Bytes("Address")
			if err != nil {
				return false, err
			}
			to, err := notify.OpenAddress(keyring, sealed, binding(scope, row.Text("Id")))
			row["Address"] = notify.Address{ChatID: to.ChatID, URL: to.URL}
			return true, err
		},
		Import: func(im *Import, row Row) error {
			given, _ := row["Address"].(map[string]any) // without it, the address fails as a wrong one does
			to := notify.Address{ChatID: Row(given).Text("chatId"), URL: Row(given).Text("url")}
			if row.Text("Kind") == notify.Webhook {
				to.Secret = notify.NewSecret()
			}
			row["Address"] = Bytes(to.Seal(keyring, binding(im.Tenant.Scope, row.Text("Id"))))
			opened(im, row, to)
			return nil
		},
	}
}

// HideSecret is the Export of a rule for a table with a sealed column. It says only whether there was a secret.
func HideSecret(column string) func(*postgres.Scope, Row) (bool, error) {
	return func(_ *postgres.Scope, row Row) (bool, error) {
		row[column] = row[column] != nil
		return true, nil
	}
}

// HadSecret reads what [HideSecret] has left, and empties the column.
func (r Row) HadSecret(column string) bool {
	had := r[column] == true
	r[column] = nil
	return had
}
