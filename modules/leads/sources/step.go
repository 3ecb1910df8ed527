package sources

import (
	"context"
	"encoding/json"
	"time"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/sources/internal/feed"
	"sluice/modules/leads/sources/internal/telegram"
	"sluice/modules/platform/postgres"
)

// step is what one call to a source gave.
type step struct {
	posts []pipeline.Post
	// cursor lies past the posts. It is nil if there is nothing to store.
	cursor any
	title  string
	// more says that the source has more to give at once.
	more bool
	// backfill is the user's request, if the cursor has taken it in.
	backfill *time.Time
}

// step calls the source once. Even with an error, it may have read some posts.
func (p *poller) step(ctx context.Context) (step, error) {
	target, err := p.target(p.scope, p.source)
	if err != nil {
		return step{}, err
	}
	switch p.source.Kind {
	case KindChannel:
		return fromCursor(ctx, target, p.source.Cursor, p.stepChannel)
	case KindBot:
		return fromCursor(ctx, target, p.source.Cursor, p.stepBot)
	}
	return fromCursor(ctx, target, p.source.Cursor, p.stepFeed)
}

func fromCursor[Cursor any](ctx context.Context, target string, stored []byte, take func(context.Context, string, Cursor) (step, error)) (step, error) {
	var cursor Cursor
	if err := json.Unmarshal(stored, &cursor); err != nil {
		return step{}, err
	}
	return take(ctx, target, cursor)
}

func (p *poller) stepBot(ctx context.Context, token string, cursor telegram.BotCursor) (step, error) {
	posts, next, more, err := p.bots.Updates(ctx, token, cursor)
	if next == cursor {
		return step{}, err
	}
	return step{posts: posts, cursor: next, more: more}, err
}

func (p *poller) stepFeed(ctx context.Context, address string, cursor feed.Cursor) (step, error) {
	read, next, err := p.feeds.Read(ctx, p.scope.ID(), address, cursor)
	return step{posts: read.Posts, cursor: next, title: read.Title}, err
}

// archiveHorizon is the time before which a post is stale: the zero one if none ever is.
func archiveHorizon(scope *postgres.Scope, current settings.Settings) time.Time {
	if !current.AutoArchive {
		return time.Time{}
	}
	return scope.Now().Add(-time.Duration(current.ArchiveAfterDays) * 24 * time.Hour)
}
