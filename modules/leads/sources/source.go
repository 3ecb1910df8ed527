package sources

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/leads/sources/internal/telegram"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/botapi"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// The kinds of source.
const (
	KindChannel = "channel"
	KindBot     = "bot"
	KindFeed    = "feed"
	KindQueue   = "queue"
	KindDialog  = "dialog" // a chat of a user's own Telegram account
)

// JobDialogs is the job that reads the sources of [KindDialog], which the package account registers.
const JobDialogs = "telegram_accounts"

const (
	maxNameLength = 200
	maxInterval   = 24 * time.Hour
)

// intervals are the usual and the shortest time between two polls of each kind.
var intervals = map[string]struct{ usual, least time.Duration }{
	KindChannel: {5 * time.Minute, 30 * time.Second},
	KindBot:     {10 * time.Second, time.Second},
	KindDialog:  {time.Minute, 10 * time.Second},
	KindFeed:    {15 * time.Minute, 30 * time.Second},
}

var (
	errNotFound = fault.Translated(fault.NotFound, "not_found", i18n.T("Источник не найден", "There is no such source"))
	errPaused   = fault.Translated(fault.Conflict, "source_paused", i18n.T("Источник на паузе: сначала включите его", "The source is paused: enable it first"))
	errTagged   = fault.Translated(fault.Conflict, "source_is_queue", i18n.T(
		"Очередь остаётся источником, пока на ней тег sluice:pipeline=in: снимите его",
		"A queue is a source for as long as it has the tag sluice:pipeline=in: remove the tag"))
)

// Source is a place that posts are read from, and its health. Its times are epoch milliseconds.
type Source struct {
	ID              string   `json:"id"`
	Kind            string   `json:"kind" enum:"channel,bot,feed,queue,dialog"`
	Name            string   `json:"name" doc:"The user's name for it, else its own title, else its address."`
	Address         string   `json:"address" doc:"An @handle, a feed's URL without its password, or a queue's name."`
	Hue             string   `json:"hue"`
	Enabled         bool     `json:"enabled"`
	IntervalSeconds int32    `json:"intervalSeconds" doc:"0 for a queue, which is read as messages arrive."`
	Status          string   `json:"status" enum:"new,ok,failing,paused"`
	Polling         bool     `json:"polling" doc:"A poll is under way, or about to be."`
	CatchingUp      bool     `json:"catchingUp" doc:"Some of its earlier posts are yet to be read."`
	NextPollAt      *int64   `json:"nextPollAt"`
	LastSuccessAt   *int64   `json:"lastSuccessAt"`
	LastError       *Failure `json:"lastError" doc:"It stays after the source has recovered."`
	Failures        int32    `json:"failures" doc:"Polls that have failed in a row."`
	PostsRead       int64    `json:"postsRead"`
	CardsMade       int64    `json:"cardsMade"`
	CreatedAt       int64    `json:"createdAt"`

	isPersonal bool
}

// IsPersonal reports whether the source is a private chat that goes by the other person's name.
func (s Source) IsPersonal() bool { return s.isPersonal }

// Masked returns the source without a person's name.
func (s Source) Masked() Source {
	if s.isPersonal {
		s.Name = textparse.Masked
	}
	return s
}

// Failure says why a poll failed.
type Failure struct {
	_      struct{} `nullable:"true"`
	At     int64    `json:"at"`
	Code   string   `json:"code"`
	Detail string   `json:"detail"`
}

func sourceOf(ctx context.Context, scope *postgres.Scope, row db.TenantSource) Source {
	source := Source{
		ID: row.Id, Kind: row.Kind, Name: cmp.Or(row.Name, row.Title, row.Address), Address: row.Address, Hue: markup.Hue(dialogOf(row)),
		Enabled: row.Enabled, IntervalSeconds: row.IntervalSeconds, LastSuccessAt: dbutil.UnixMilli(row.LastSuccessAt),
		Failures: row.Failures, PostsRead: row.PostsRead, CardsMade: row.CardsMade, CreatedAt: row.CreatedAt.UnixMilli(),
		isPersonal: row.Name == "" && isPrivateChat(row),
	}
	if source.CatchingUp = row.BackfillSince != nil; row.Kind == KindChannel {
		var cursor telegram.ChannelCursor
		_ = json.Unmarshal(row.Cursor, &cursor) // its poll reports one that cannot be read
		source.CatchingUp = source.CatchingUp || len(cursor.Gaps) > 0
	}
	if row.LastErrorAt != nil {
		source.LastError = &Failure{At: row.LastErrorAt.UnixMilli(), Code: row.LastErrorCode, Detail: i18n.Text{RU: row.LastError, EN: row.LastErrorEn}.In(ctx)}
	}
	if row.Enabled && row.Kind != KindQueue {
		source.NextPollAt = dbutil.UnixMilli(row.NextPollAt)
		source.Polling = row.LeasedUntil != nil || row.NextPollAt != nil && row.NextPollAt.Sub(scope.Now()) < time.Second/10
	}
	switch {
	case !row.Enabled:
		source.Status = "paused"
	case row.Failures > 0:
		source.Status = "failing"
	case row.LastSuccessAt == nil && row.Kind != KindQueue:
		source.Status = "new"
	default:
		source.Status = "ok"
	}
	return source
}

// dialogOf is the dialog of the posts that bring none of their own.
func dialogOf(row db.TenantSource) string {
	switch row.Kind {
	case KindChannel:
		return telegram.DialogOfHandle(row.Key)
	case KindQueue:
		return "queue_" + row.Key
	}
	return row.Id
}

// List returns the tenant's sources, oldest first.
func (s *Service) List(ctx context.Context, scope *postgres.Scope) (list []Source, err error) {
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err := db.New(conn).SourceList(ctx)
		for _, row := range rows {
			list = append(list, sourceOf(ctx, scope, db.TenantSource(row)))
		}
		return err
	})
	return list, err
}

// Get returns one source.
func (s *Service) Get(ctx context.Context, scope *postgres.Scope, id string) (Source, error) {
	row, err := getRow(ctx, scope, id)
	return sourceOf(ctx, scope, row), err
}

func getRow(ctx context.Context, scope *postgres.Scope, id string) (db.TenantSource, error) {
	row, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (db.TenantSource, error) {
		return db.New(conn).SourceGet(ctx, id)
	})
	return row, dbutil.OrAbsent(err, errNotFound)
}

// SourceChange holds what to change in a source. A nil field stays.
type SourceChange struct {
	Name            *string `json:"name,omitempty" doc:"An empty one brings the source's own title back."`
	Enabled         *bool   `json:"enabled,omitempty"`
	IntervalSeconds *int32  `json:"intervalSeconds,omitempty"`
	Token           *string `json:"token,omitempty" doc:"A new token of the same bot."`
}

// Change changes a source. Any change but that of its name has it polled at once.
func (s *Service) Change(ctx context.Context, scope *postgres.Scope, id string, change SourceChange) (Source, error) {
	row, err := getRow(ctx, scope, id)
	if err != nil {
		return Source{}, err
	}
	params := db.SourceChangeParams{
		ID: id, Enabled: change.Enabled, IntervalSeconds: change.IntervalSeconds,
		PollNow: change.Enabled != nil || change.IntervalSeconds != nil || change.Token != nil,
	}
	if change.Name != nil {
		if params.Name = new(strings.TrimSpace(*change.Name)); utf8.RuneCountInString(*params.Name) > maxNameLength {
			return Source{}, fault.BadInput(i18n.T("name: длиннее %d символов", "name: longer than %d characters").With(maxNameLength))
		}
	}
	if seconds := change.IntervalSeconds; seconds != nil && *seconds != row.IntervalSeconds {
		if err := checkInterval(row.Kind, time.Duration(*seconds)*time.Second); err != nil {
			return Source{}, err
		}
	}
	if change.Token != nil {
		token := strings.TrimSpace(*change.Token)
		if row.Kind != KindBot || botapi.BotID(token) != row.Key {
			return Source{}, fault.BadInput(i18n.T("token: это не токен этого бота; другого бота добавьте отдельно", "token: not one of this bot; add another bot as a source of its own"))
		}
		bot := botCandidate(token)
		if s.checkAll(ctx, scope, []*candidate{bot}, nil); bot.refusal != nil {
			return Source{}, refusalOf(bot.refusal)
		}
		params.Secret = s.seal(scope, id, token)
	}
	return s.apply(ctx, scope, params)
}

func checkInterval(kind string, interval time.Duration) error {
	switch least := intervals[kind].least; {
	case kind == KindQueue:
		return fault.BadInput(i18n.T("intervalSeconds: очередь читается по мере прихода сообщений", "intervalSeconds: a queue is read as messages arrive"))
	case interval < least || interval > maxInterval:
		return fault.BadInput(i18n.T("intervalSeconds: ожидается от %.0f до %.0f", "intervalSeconds: expected %.0f to %.0f").With(least.Seconds(), maxInterval.Seconds()))
	}
	return nil
}

// PollNow has a source polled at once, even if it is backing off.
func (s *Service) PollNow(ctx context.Context, scope *postgres.Scope, id string) (Source, error) {
	row, err := getRow(ctx, scope, id)
	switch {
	case err != nil:
		return Source{}, err
	case !row.Enabled:
		return Source{}, errPaused
	}
	return s.apply(ctx, scope, db.SourceChangeParams{ID: id, PollNow: true})
}

func (s *Service) apply(ctx context.Context, scope *postgres.Scope, params db.SourceChangeParams) (source Source, err error) {
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		row, err := db.New(tx).SourceChange(ctx, params)
		if err != nil {
			return dbutil.OrAbsent(err, errNotFound)
		}
		job := jobSchedule
		if source = sourceOf(ctx, scope, row); row.Kind == KindQueue {
			job = jobQueues
		} else if row.Kind == KindDialog {
			job = JobDialogs
		}
		s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), job, 0)
		return nil
	})
	return source, err
}

// Delete forgets a source, its cursor and its secret. Its cards stay.
func (s *Service) Delete(ctx context.Context, scope *postgres.Scope, id string) error {
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		row, err := db.New(tx).SourceGet(ctx, id)
		switch {
		case err != nil:
			return dbutil.OrAbsent(err, errNotFound)
		case row.Kind == KindQueue:
			return errTagged
		}
		return db.New(tx).SourceDelete(ctx, id)
	})
}
