package pipeline

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/telemetry"
)

// MaxTextLength is how many characters of a post are kept.
const MaxTextLength = 40_000

// Unreadable is the text of a post whose content its source was not given: the object replacement
// character. Such a post becomes a reject that says so.
const Unreadable = "\ufffc"

// MaxDialogLength is how many characters a dialog's id may have.
const MaxDialogLength = 500

const (
	// maxStoredLength is how much of a post the queue and the rejects show, and the model and the AI read.
	maxStoredLength = 6000
	maxNameLength   = 200
	defaultHue      = "#666"
)

var (
	// ErrEmptyText refuses a single post that has no text. In a batch, such a post is skipped.
	ErrEmptyText = fault.Translated(fault.Invalid, "empty_text", i18n.T("Текст сообщения пуст", "The message text is empty"))

	errLongDialog = fault.BadInput(i18n.T("dialogId: длиннее %d символов", "dialogId: longer than %d characters").With(MaxDialogLength))
	errBadTime    = fault.BadInput(i18n.T("msgAt: ожидается время в миллисекундах с 1970 года", "msgAt: expected milliseconds since 1970"))

	safeLink = regexp.MustCompile(`^(?i:https?|tg)://\S{1,1000}$`)
)

// Post is a message from any source.
type Post struct {
	Text string
	// DialogID names the chat or feed, and MsgID, if set, the message in it.
	DialogID string
	MsgID    *int64
	// MsgAt defaults to now.
	MsgAt   time.Time
	Channel kanban.Channel
	// KeepOld exempts the post from the stale check, even if it is waiting already.
	KeepOld bool
	// Force takes the post past every filter, as if it had been returned from the rejects.
	Force bool
	// SourceID, Author and Link are carried to the card or the reject. A link that is not http(s) or tg is dropped.
	SourceID, Author, Link string
	// ForwardedFrom is the channel that the post was forwarded from: its @handle, or else its title.
	ForwardedFrom string
	// Lineage reaches the hooks with the post's card. It defaults to the request's.
	Lineage lineage.Lineage
}

// IngestTx queues posts as part of tx. It returns each one's id, or "" for
// one that was skipped: it has no text or dialog, or is waiting already.
func (s *Service) IngestTx(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, posts []Post) (ids []string, err error) {
	cleaned, bytes := make([]Post, len(posts)), 0
	for i, post := range posts {
		if cleaned[i], err = s.cleanPost(ctx, post); err != nil {
			return nil, err
		}
		bytes += len(cleaned[i].Text)
	}
	if bytes > 0 {
		if err := s.config.Limits.AdmitData(ctx, tx, scope.ID(), bytes); err != nil {
			return nil, err
		}
	}
	insert, err := s.insertPosts(ctx, tx, scope, cleaned)
	if err == nil {
		err = tx.Flush(ctx)
	}
	return insert.ids(), err
}

// insertion is an insert of posts that waits for its transaction's next round trip.
type insertion struct {
	offered []string // an id for each post
	queued  []string
}

// ids has "" for each post that was skipped.
func (in *insertion) ids() []string {
	queued := setOf(in.queued)
	for i, id := range in.offered {
		if !queued[id] {
			in.offered[i] = ""
		}
	}
	return in.offered
}

func (s *Service) insertPosts(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, posts []Post) (*insertion, error) {
	insert := &insertion{offered: make([]string, len(posts))}
	var rows db.QueueItemInsertParams
	for i, post := range posts {
		if post.Text != "" && post.DialogID != "" {
			insert.offered[i] = dbutil.NewID("p_")
			addPost(&rows, insert.offered[i], post)
		}
	}
	if len(rows.Ids) == 0 {
		return insert, nil
	}
	if err := keepWaiting(ctx, tx, rows); err != nil {
		return insert, err
	}
	postgres.Collect(tx, db.New(tx).QueueItemInsert(ctx, []db.QueueItemInsertParams{rows}), &insert.queued)
	s.schedulePump(ctx, tx, scope)
	s.announceStats(tx, scope)
	tx.AfterCommit(func() { s.growBacklog(scope, len(insert.queued)) })
	return insert, nil
}

// keepWaiting passes KeepOld on to the copies of posts that are waiting. It comes
// before the insert, so that a copy which the pump takes meanwhile is queued anew.
func keepWaiting(ctx context.Context, tx *postgres.Tx, rows db.QueueItemInsertParams) error {
	var dialogs, ids []string
	for i, keep := range rows.KeepOlds {
		if keep && rows.MsgIds[i] != "" {
			dialogs, ids = append(dialogs, rows.DialogIds[i]), append(ids, rows.MsgIds[i])
		}
	}
	if len(ids) == 0 {
		return nil
	}
	if err := tx.UseIndexes(ctx); err != nil {
		return err
	}
	return db.New(tx).QueueItemKeepOld(ctx, dialogs, ids)
}

func (s *Service) cleanPost(ctx context.Context, post Post) (Post, error) {
	post.Lineage = cmp.Or(post.Lineage, telemetry.IDsFrom(ctx).Lineage)
	post.Text = s.cleanText(post.Text, MaxTextLength)
	post.DialogID = s.cleanText(post.DialogID, MaxDialogLength+1)
	for _, name := range []*string{&post.Channel.Name, &post.Channel.Handle, &post.SourceID, &post.Author, &post.ForwardedFrom} {
		*name = s.cleanText(*name, maxNameLength)
	}
	if !kanban.IsColor(post.Channel.Hue) {
		post.Channel.Hue = defaultHue
	}
	post.Link = safeLink.FindString(s.config.Cleaner.String(strings.TrimSpace(post.Link)))
	switch {
	case utf8.RuneCountInString(post.DialogID) > MaxDialogLength:
		return post, errLongDialog
	case post.MsgAt.Year() < 1 || post.MsgAt.Year() > 9999:
		return post, errBadTime
	}
	return post, nil
}

func (s *Service) cleanText(text string, characters int) string {
	return s.config.Cleaner.String(ingress.Cut(strings.TrimSpace(text), characters))
}

func addPost(rows *db.QueueItemInsertParams, id string, post Post) {
	text, whole := cutText(post.Text, maxStoredLength)
	rows.Ids, rows.Texts, rows.FullTexts = append(rows.Ids, id), append(rows.Texts, text), append(rows.FullTexts, whole)
	rows.DialogIds, rows.MsgIds = append(rows.DialogIds, post.DialogID), append(rows.MsgIds, dbutil.NullableText(post.MsgID))
	rows.ChannelNames, rows.ChannelHandles = append(rows.ChannelNames, post.Channel.Name), append(rows.ChannelHandles, post.Channel.Handle)
	rows.ChannelHues, rows.KeepOlds = append(rows.ChannelHues, post.Channel.Hue), append(rows.KeepOlds, post.KeepOld)
	rows.Forces = append(rows.Forces, post.Force)
	rows.MsgAts, rows.SourceIds = append(rows.MsgAts, cmp.Or(post.MsgAt, time.Unix(0, 0))), append(rows.SourceIds, post.SourceID)
	rows.Authors, rows.Links = append(rows.Authors, post.Author), append(rows.Links, post.Link)
	rows.Lineages, rows.ForwardedFroms = append(rows.Lineages, string(post.Lineage)), append(rows.ForwardedFroms, post.ForwardedFrom)
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
