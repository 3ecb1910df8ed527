package account

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account/internal/mtproto"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const pollInterval = time.Minute

var (
	errSigningIn = fault.Translated(fault.Conflict, "not_signed_in", i18n.T("Сначала завершите вход", "Finish the sign-in first"))
	errBadRef    = fault.BadInput(i18n.T("ref: такого чата нет в списке этого аккаунта", "ref: this account's list has no such chat"))
	errNotForum  = fault.BadInput(i18n.T("forum: у этого чата нет тем", "forum: this chat has no topics"))
)

// TelegramDialog is a chat or a topic that can be ticked.
type TelegramDialog struct {
	ID       string   `json:"id"`
	Ref      string   `json:"ref" doc:"What ticks it. It is encrypted, and differs from one listing to the next."`
	Kind     string   `json:"kind" enum:"channel,group,forum,topic,person,bot,saved"`
	Title    string   `json:"title"`
	Handle   string   `json:"handle"`
	Folders  []string `json:"folders"`
	Archived bool     `json:"archived"`
	SourceID string   `json:"sourceId" doc:"Empty unless it is ticked."`
}

// TelegramDialogs are an account's chats, the most recently active first.
type TelegramDialogs struct {
	Items   []TelegramDialog `json:"items"`
	Folders []string         `json:"folders"`
	Partial bool             `json:"partial" doc:"Telegram asked for a pause before the end of the list."`
}

// TelegramTicks changes which dialogs are read.
type TelegramTicks struct {
	Tick   []string `json:"tick,omitempty" maxItems:"500" doc:"The refs of dialogs."`
	Untick []string `json:"untick,omitempty" maxItems:"500" doc:"The ids of their sources."`
}

// Dialogs asks Telegram for an account's chats or, given a forum's ref, for its topics. The list is
// not stored: each entry's ref carries what ticking it takes.
func (s *Service) Dialogs(ctx context.Context, caller *identity.Caller, id, forumRef string) (list TelegramDialogs, err error) {
	scope := caller.TenantScope()
	var (
		forum  mtproto.Dialog
		found  []mtproto.Dialog
		ticked []db.DialogListRow
		prefix string
	)
	if forumRef != "" {
		if forum, err = s.openRef(scope, id, forumRef); err != nil {
			return list, err
		} else if forum.Kind != mtproto.KindForum {
			return list, errNotForum
		}
	}
	err = s.holdForCaller(ctx, caller, id, func(ctx context.Context, h *holder) (_ jobs.TxFunc, err error) {
		if h.telegramID == nil {
			return nil, errSigningIn
		}
		prefix = h.keyPrefix()
		if ticked, err = h.listDialogs(ctx); err != nil {
			return nil, err
		}
		return nil, h.connect(ctx, nil, func(ctx context.Context, c *mtproto.Client) (err error) {
			if forumRef != "" {
				found, err = c.Topics(ctx, forum)
			} else {
				found, list.Folders, err = c.Dialogs(ctx)
			}
			return err
		})
	})
	if list.Partial = fault.Is(err, fault.Throttled) && len(found) > 0; list.Partial { // a long list may meet one every time
		err = nil
	}
	sourceIDs := map[string]string{}
	for _, row := range ticked {
		sourceIDs[row.Key] = row.Id
	}
	list.Items, list.Folders = make([]TelegramDialog, len(found)), dbutil.NotNil(list.Folders)
	for i, d := range found {
		list.Items[i] = TelegramDialog{
			ID: d.Peer.Key(), Ref: base64.RawURLEncoding.EncodeToString(s.seal(d, binding("dialog", scope, id))), Kind: d.Kind, Title: d.Name(), Handle: d.Handle,
			Folders: dbutil.NotNil(d.Folders), Archived: d.Archived, SourceID: sourceIDs[prefix+d.Peer.Key()],
		}
	}
	return list, err
}

func (h *holder) listDialogs(ctx context.Context) ([]db.DialogListRow, error) {
	return dbutil.Value(ctx, h.scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.DialogListRow, error) {
		return db.New(conn).DialogList(ctx, h.keyPrefix())
	})
}

func (s *Service) openRef(scope *postgres.Scope, id, ref string) (d mtproto.Dialog, err error) {
	sealed, err := base64.RawURLEncoding.DecodeString(ref)
	if err != nil || s.open(sealed, binding("dialog", scope, id), &d) != nil {
		return d, errBadRef
	}
	return d, nil
}

// Tick makes dialogs sources, and deletes the sources of others, all or nothing.
func (s *Service) Tick(ctx context.Context, caller *identity.Caller, id string, ticks TelegramTicks) (account TelegramAccount, err error) {
	scope := caller.TenantScope()
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		q := db.New(tx)
		if err := q.SourceLockAdditions(ctx, scope.ID().String()); err != nil {
			return err
		}
		user, err := q.AccountLockUser(ctx, id) // against a sign-out, which would leave these sources behind
		if err != nil {
			return dbutil.OrAbsent(err, errNotFound)
		} else if user == nil {
			return errSigningIn
		}
		unticked, err := q.DialogDelete(ctx, db.DialogDeleteParams{Prefix: keyPrefix(*user), Ids: dbutil.NotNil(ticks.Untick)})
		if err != nil {
			return err
		}
		var ticked int64
		for _, ref := range ticks.Tick {
			d, err := s.openRef(scope, id, ref)
			if err != nil {
				return err
			}
			added, err := q.DialogInsert(ctx, s.sourceOf(*user, d))
			if ticked += added; err != nil {
				return err
			}
		}
		if err := sources.CheckQuotaTx(ctx, q); err != nil {
			return err
		}
		if ticked+unticked > 0 {
			audit.Record(tx, caller.Actor(), audit.Act{
				Tenant: scope.ID(), Action: "telegram.set_dialogs", Target: id, Details: map[string]any{"ticked": ticked, "unticked": unticked},
			})
		}
		s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), sources.JobDialogs, 0)
		return nil
	})
	if err != nil {
		return account, err
	}
	row, err := getRow(ctx, scope, id)
	return accountOf(row), err
}

func (s *Service) sourceOf(user int64, d mtproto.Dialog) db.DialogInsertParams {
	address := fmt.Sprint("id ", d.Peer.ID)
	if d.Handle != "" && !d.IsPrivate() { // every member sees it
		address = "@" + d.Handle
	}
	if d.Peer.Topic != 0 {
		address += fmt.Sprint("/", d.Peer.Topic)
	}
	return db.DialogInsertParams{
		ID: dbutil.NewID("s_"), Key: keyPrefix(user) + d.Peer.Key(), Address: s.cleanName(address), Title: s.cleanName(d.Name()),
		IntervalSeconds: int32(pollInterval.Seconds()), Cursor: s.encode(mtproto.NewCursor(user, d)),
	}
}

func (s *Service) encode(cursor mtproto.Cursor) string {
	encoded, _ := json.Marshal(cursor) // of plain fields
	return string(s.config.Cleaner.JSON(encoded))
}
