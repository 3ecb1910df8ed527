package pipeline

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/search"
)

const (
	maxReasonLength  = 500
	maxKeywordLength = 200
	// undoMinutes is how long a deleted reject can be restored.
	undoMinutes = 10
)

var (
	errNoReject = fault.Translated(fault.NotFound, "not_found", i18n.T("Запись не найдена", "No such record"))
	errReturned = fault.Translated(fault.Invalid, "already_returned",
		i18n.T("Сообщение уже возвращено в обработку", "The message has already been returned"))
	errStillDuplicate = fault.Translated(fault.Invalid, "duplicate", i18n.T(
		"Повтор: карточка с таким текстом уже есть в системе — возвращать нечего",
		"Duplicate: a card with this text is already in the system, so there is nothing to return"))
	errGoneForGood = fault.Translated(fault.NotFound, "not_found", i18n.T("Не отменено: запись уже удалена навсегда", "Not undone: the record is gone for good"))
	errNoText      = fault.Translated(fault.Invalid, "empty_text", i18n.T("В записи нет текста сообщения", "The record has no message text"))
)

// storeRejects writes the items' rejects.
func storeRejects(ctx context.Context, q *db.Queries, items []*item) error {
	if len(items) == 0 {
		return nil
	}
	var rows db.RejectUpsertParams
	for i, it := range items {
		id, why := dbutil.NewID("r_"), it.refusal
		if it.MsgId != nil && it.DialogId != "" {
			id = "r_" + it.DialogId + "_" + dbutil.NullableText(it.MsgId)
			if it.Part > 0 {
				id += "." + strconv.Itoa(int(it.Part))
			}
		}
		text, whole := cutText(it.Text, maxStoredLength)
		rows.FullTexts, rows.Parts = append(rows.FullTexts, whole), append(rows.Parts, it.Part)
		rows.Ids, rows.Texts, rows.MsgAts = append(rows.Ids, id), append(rows.Texts, text), append(rows.MsgAts, it.MsgAt)
		rows.DialogIds, rows.MsgIds = append(rows.DialogIds, it.DialogId), append(rows.MsgIds, dbutil.NullableText(it.MsgId))
		rows.ChannelNames, rows.ChannelHandles = append(rows.ChannelNames, it.ChannelName), append(rows.ChannelHandles, it.ChannelHandle)
		rows.ChannelHues, rows.SourceIds = append(rows.ChannelHues, it.ChannelHue), append(rows.SourceIds, it.SourceId)
		rows.Authors, rows.Links = append(rows.Authors, it.Author), append(rows.Links, it.Link)
		rows.Lineages, rows.ForwardedFroms = append(rows.Lineages, it.Lineage), append(rows.ForwardedFroms, it.ForwardedFrom)
		rows.Stages, rows.Sources = append(rows.Stages, why.stage), append(rows.Sources, why.source)
		rows.Reasons = append(rows.Reasons, storable(why.reason.RU, maxReasonLength))
		rows.ReasonsEn = append(rows.ReasonsEn, storable(why.reason.EN, maxReasonLength))
		rows.Kws = append(rows.Kws, storable(why.keyword, maxKeywordLength))
		searched := strings.Join([]string{text, rows.Reasons[i], rows.ReasonsEn[i], rows.Kws[i], it.ChannelName}, "\n") // as "SearchText"
		rows.Signatures = append(rows.Signatures, search.Signature(searched))
	}
	return q.RejectUpsert(ctx, rows)
}

// storable fits a text that may quote an error or a model into its column.
func storable(text string, characters int) string {
	return strings.ToValidUTF8(strings.ReplaceAll(ingress.Cut(text, characters), "\x00", "\ufffd"), "\ufffd")
}

// Return queues a rejected post again, past the filters. The reject stays, marked.
func (s *Service) Return(ctx context.Context, scope *postgres.Scope, id, reason string) (returnedAt time.Time, err error) {
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		q := db.New(tx)
		reject, err := lockReturnable(ctx, q, id)
		if err != nil {
			return err
		}
		if returnedAt, err = q.RejectMarkReturned(ctx, s.cleanText(reason, maxReasonLength), id); err != nil {
			return err
		}
		if err := q.QueueItemForce(ctx, dbutil.NewID("p_"), id); err != nil {
			return err
		}
		s.schedulePump(ctx, tx, scope)
		s.announceStats(tx, scope)
		switch reject.Stage {
		case stageSpamModel, stageSpamAI, stageFilterAI:
			if err := s.config.Learner.TeachTx(ctx, tx, []bayes.Lesson{{Text: reject.Text, Label: bayes.LabelSpam, Weight: -userWeight}}); err != nil {
				return err
			}
		}
		// The funnel counts the post again with its next outcome. The counts are locked after the model, as in the pump.
		return q.OutcomeTakeBack(ctx, reject.RejectedAt.Truncate(time.Hour), reject.Stage)
	})
	return returnedAt, err
}

func lockReturnable(ctx context.Context, q *db.Queries, id string) (db.RejectLockRow, error) {
	reject, err := q.RejectLock(ctx, id)
	switch {
	case err != nil:
		return reject, dbutil.OrAbsent(err, errNoReject)
	case reject.Returned:
		return reject, errReturned
	case reject.Stage == stageDuplicate:
		it := &item{}
		it.nameText(cmp.Or(reject.FullText, reject.Text))
		taken, err := findHolders(ctx, q, []*item{it})
		if err != nil {
			return reject, err
		}
		if _, held := taken.of(it); held {
			return reject, errStillDuplicate
		}
	}
	if strings.TrimSpace(reject.Text) == "" {
		return reject, errNoText
	}
	return reject, nil
}

// DeleteReject deletes a reject, if it is there. [Service.RestoreReject] brings it back for a few minutes.
func (s *Service) DeleteReject(ctx context.Context, scope *postgres.Scope, id string) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		s.announceStats(tx, scope)
		s.scheduleStorageTick(ctx, tx, scope)
		return db.New(tx).RejectDelete(ctx, id)
	})
}

// RestoreReject undoes a reject's deletion.
func (s *Service) RestoreReject(ctx context.Context, scope *postgres.Scope, id string) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		s.announceStats(tx, scope)
		return dbutil.OrAbsent(dbutil.Affected(db.New(tx).RejectRestore(ctx, id, undoMinutes)), errGoneForGood)
	})
}

// ClearRejects deletes for good the rejects made before a time, and returns their number.
func (s *Service) ClearRejects(ctx context.Context, scope *postgres.Scope, before time.Time) (cleared int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (int64, error) {
		s.announceStats(tx, scope)
		if err := db.New(tx).RejectForgetDeleted(ctx, 0); err != nil {
			return 0, err
		}
		return db.New(tx).RejectClear(ctx, before)
	})
}
