package sources

import (
	"context"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/telegram"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

func (p *poller) stepChannel(ctx context.Context, handle string, cursor telegram.ChannelCursor) (step, error) {
	current, err := p.config.Settings.Get(ctx, p.scope)
	if err != nil {
		return step{}, err
	}
	page, err := p.channels.Page(ctx, handle, cursor.Before)
	if err != nil {
		if cursor.Before > 0 && cursor.Top == 0 && ctx.Err() == nil { // its gap stays, and new posts do not wait behind it
			cursor.Before = 0
			return step{cursor: cursor}, err
		}
		return step{}, err
	}
	posts, edits, next := cursor.Advance(page, archiveHorizon(p.scope, current))
	for _, edit := range edits {
		waiting, err := p.isWaiting(ctx, edit)
		switch {
		case err != nil:
			return step{}, err
		case waiting: // the queue would skip the edit, so a later poll is to find it again
			next.Watched[*edit.MsgID] = cursor.Watched[*edit.MsgID]
		default:
			posts = append(posts, edit)
		}
	}
	taken := step{posts: posts, title: page.Title}
	if since := p.source.BackfillSince; since != nil && next.Done > 0 {
		next.Backfill(*since)
		taken.backfill = since
	}
	taken.cursor, taken.more = next, next.Before > 0
	if cursor.Before == 0 && !page.ShowsPosts() && !taken.more {
		return taken, telegram.ErrNoPosts
	}
	return taken, nil
}

func (p *poller) isWaiting(ctx context.Context, post pipeline.Post) (bool, error) {
	return dbutil.Value(ctx, p.scope.Write, func(ctx context.Context, tx *postgres.Tx) (bool, error) {
		return p.config.Pipeline.IsWaitingTx(ctx, tx, post.DialogID, []int64{*post.MsgID})
	})
}
