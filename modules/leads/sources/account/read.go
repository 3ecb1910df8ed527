package account

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"sluice/modules/leads/sources/account/internal/mtproto"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	// roundTime is how long the job keeps an account, and roundGap the time that it then leaves to requests.
	roundTime = 8 * time.Second
	roundGap  = 3 * leaseRetry
	// checkInterval is how often a login that reads nothing is checked.
	checkInterval = time.Hour
	// heldWait is how soon a dialog is read again whose news concerns a post that is still in the queue.
	heldWait      = 10 * time.Second
	commitTimeout = 30 * time.Second
)

var errHeld = errors.New("an edited or deleted post is still in the queue")

// work is the job that tends each of a tenant's accounts that is due.
func (s *Service) work(ctx context.Context, scope *postgres.Scope) (again time.Duration, err error) {
	rows, err := listRows(ctx, scope)
	if err != nil {
		return 0, err
	}
	var rounds errgroup.Group
	for _, row := range rows {
		if !row.Idle && row.DueSeconds <= 0 {
			rounds.Go(func() error { return jobs.IgnoreLeaseNotHeld(s.hold(ctx, scope, row.Id, tend)) })
		}
	}
	if err := rounds.Wait(); err != nil {
		return 0, err
	}
	rows, err = listRows(ctx, scope)
	again = jobs.Never
	for _, row := range rows {
		if wait := dbutil.Duration(row.DueSeconds); row.Leased { // a request's, which is soon over
			again = min(again, time.Second)
		} else if !row.Idle {
			again = min(again, max(wait, roundGap))
		}
	}
	return again, err
}

// tend drops a sign-in that has expired, and reads the due dialogs of any other account.
func tend(ctx context.Context, h *holder) (jobs.TxFunc, error) {
	if h.telegramID == nil {
		if !h.isDue {
			return nil, nil
		}
		_ = h.endLogin(ctx) // its code may have been scanned after the page was closed
		return h.forget, nil
	}
	err := h.readRound(ctx)
	return func(ctx context.Context, tx *postgres.Tx) error {
		return db.New(tx).AccountSetDue(ctx, checkInterval.Seconds(), h.id)
	}, err
}

// dialog is a source that is being read.
type dialog struct {
	db.DialogListRow

	cursor mtproto.Cursor
}

// readRound reads the due dialogs on one connection, the longest overdue first.
func (h *holder) readRound(ctx context.Context) error {
	rows, err := h.listDialogs(ctx)
	if err != nil {
		return err
	}
	current, err := h.config.Settings.Get(ctx, h.scope)
	if err != nil {
		return err
	}
	var (
		due    []*dialog
		ticked []mtproto.Peer
	)
	for _, row := range slices.DeleteFunc(rows, func(row db.DialogListRow) bool { return !row.IsDue }) {
		d := &dialog{DialogListRow: row}
		if err := json.Unmarshal(row.Cursor, &d.cursor); err != nil {
			return err
		}
		due, ticked = append(due, d), append(ticked, d.cursor.Dialog.Peer)
	}
	since, connected := h.now.AddDate(0, 0, -current.ArchiveAfterDays), false
	err = h.connect(ctx, ticked, func(connection context.Context, c *mtproto.Client) error {
		if connected = true; len(due) == 0 {
			return c.Check(connection)
		}
		for until := time.Now().Add(roundTime); len(due) > 0 && time.Now().Before(until); due = due[1:] {
			wait, err := h.readDialog(ctx, due[0], func(from mtproto.Cursor) (mtproto.Batch, error) {
				if back := due[0].BackfillSince; back != nil && from.Floor != nil {
					return c.ReadBack(connection, from, *back)
				}
				return c.Read(connection, from, since)
			})
			if ctx.Err() != nil || errors.Is(err, jobs.ErrLeaseNotHeld) || fault.Is(err, fault.Unavailable) { // which say nothing of the dialog
				return err
			}
			if err := h.endPoll(ctx, due[0], wait, err); err != nil {
				return err
			}
			if endsRound(err) {
				return err
			}
		}
		return nil
	})
	if _, isTelegrams := errors.AsType[*fetch.Error](err); !isTelegrams || ctx.Err() != nil {
		return err
	}
	for i := 0; i < len(due) && !connected; i++ {
		if err := h.endPoll(ctx, due[i], 0, err); err != nil {
			return err
		}
	}
	return nil
}

func endsRound(err error) bool {
	failure, ok := errors.AsType[*fetch.Error](err)
	return ok && slices.Contains([]string{mtproto.CodeRevoked, mtproto.CodeFloodWait, mtproto.CodeUnreachable}, failure.Code)
}

// readDialog takes steps for a slice of time, and says how soon to come back.
func (h *holder) readDialog(ctx context.Context, d *dialog, step func(mtproto.Cursor) (mtproto.Batch, error)) (time.Duration, error) {
	interval := time.Duration(d.IntervalSeconds) * time.Second
	for until := time.Now().Add(jobs.TimeSlice); time.Now().Before(until); {
		batch, err := step(d.cursor)
		if err != nil {
			return 0, err
		}
		switch enabled, err := h.commit(ctx, d, batch); {
		case errors.Is(err, errHeld):
			return heldWait, nil
		case errors.Is(err, pgx.ErrNoRows): // it was unticked meanwhile
			return 0, nil
		case err != nil || !enabled || !batch.More:
			return interval, err
		}
		if d.cursor = batch.Next; batch.Backfilled != nil {
			d.BackfillSince = nil
		}
	}
	return 0, nil
}

// commit stores a step's posts, its deletions and its cursor, all or none. It locks
// the source's row after the posts and before the cards, as the pump does.
func (h *holder) commit(ctx context.Context, d *dialog, batch mtproto.Batch) (enabled bool, err error) {
	posts, changed, dialogID := slices.Concat(batch.New, batch.Edited), slices.Clone(batch.Deleted), d.cursor.DialogID
	for _, post := range batch.Edited {
		changed = append(changed, *post.MsgID)
	}
	for i := range posts {
		if posts[i].SourceID = d.Id; d.Name != "" {
			posts[i].Channel.Name = d.Name
		}
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	err = h.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := h.lease.RenewTx(ctx, tx); err != nil {
			return err
		}
		if waiting, err := h.config.Pipeline.IsWaitingTx(ctx, tx, dialogID, changed); err != nil {
			return err
		} else if waiting {
			return errHeld
		}
		if _, err := h.config.Pipeline.IngestTx(ctx, tx, h.scope, posts); err != nil {
			return err
		}
		enabled, err = db.New(tx).PollAdvance(ctx, db.PollAdvanceParams{
			ID: d.Id, Cursor: h.encode(batch.Next), Title: h.cleanName(batch.Next.Dialog.Name()), Posts: int64(len(batch.New)), Backfill: batch.Backfilled,
		})
		if err != nil {
			return err
		}
		return h.config.Pipeline.WithdrawTx(ctx, tx, h.scope, dialogID, batch.Deleted)
	})
	return enabled, err
}

// endPoll stores how a poll went, and when the next is due.
func (h *holder) endPoll(ctx context.Context, d *dialog, wait time.Duration, failure error) error {
	return h.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		q := db.New(tx)
		if failure == nil {
			err = q.PollSucceeded(ctx, d.Id)
		} else {
			wait, err = h.config.Sources.FailTx(ctx, q, d.Id, failure, d.Failures+1, time.Duration(d.IntervalSeconds)*time.Second)
		}
		if err != nil {
			return err
		}
		if told, ok := errors.AsType[*fetch.Error](failure); ok && told.RetryAfter > 0 {
			wait = told.RetryAfter // a long back-read meets many of these, and must not slow down further
		}
		return q.DialogSetNextPoll(ctx, db.DialogSetNextPollParams{ID: d.Id, WaitSeconds: wait.Seconds(), Was: d.NextPollAt})
	})
}
