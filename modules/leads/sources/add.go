package sources

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/postgres"
)

const (
	maxSources = 500

	// An entry that has not answered within checkTime is added on trust.
	checkTime    = 8 * time.Second
	checksAtOnce = 8
)

var (
	errNothingToAdd = fault.BadInput(i18n.T("Вставьте ссылки или @имена каналов, адреса лент или токен бота",
		"Paste channels' links or @handles, feeds' addresses, or a bot's token"))
	errPastedPost = fault.Translated(fault.Invalid, "not_a_list", i18n.T(
		"Это похоже на текст поста, а не на список источников. Вставьте только ссылки или @имена каналов",
		"This looks like a post, and not a list of sources. Paste only channels' links or @handles"))
	errTooManySources = &fetch.Error{Code: "too_many_sources", Permanent: true, Message: i18n.T(
		"Источников может быть не больше %d", "There can be at most %d sources").With(maxSources)}
)

// NewSources describes the sources to add.
type NewSources struct {
	Text  string `json:"text,omitempty" doc:"Channels' links or handles and feeds' URLs, as pasted: one a line, or with commas."`
	Token string `json:"token,omitempty" doc:"A Telegram bot's."`
}

// Addition is what became of one entry.
type Addition struct {
	Input   string  `json:"input" doc:"The entry, without its secret."`
	Outcome string  `json:"outcome" enum:"added,exists,refused"`
	Source  *Source `json:"source,omitempty" doc:"Absent if it was refused."`
	Code    string  `json:"code,omitempty"`
	Detail  string  `json:"detail,omitempty" doc:"Why it was refused."`
}

// Add tries each entry, and adds all but those that can never be read. If it refuses every one, that is an error.
func (s *Service) Add(ctx context.Context, scope *postgres.Scope, entries NewSources) (additions []Addition, err error) {
	candidates, isPost := parsePaste(entries.Text)
	if strings.TrimSpace(entries.Token) != "" {
		candidates = append(candidates, botCandidate(entries.Token))
	}
	switch {
	case isPost:
		return nil, errPastedPost
	case len(candidates) == 0:
		return nil, errNothingToAdd
	case len(candidates) > maxSources:
		return nil, refusalOf(errTooManySources)
	}
	known, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (knownSources, error) {
		return s.listKnown(ctx, scope, conn)
	})
	if err != nil {
		return nil, err
	}
	s.checkAll(ctx, scope, candidates, known)

	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if additions, err = s.store(ctx, tx, scope, candidates); err != nil {
			return err
		}
		if err := allRefused(candidates); err != nil {
			return err
		}
		s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), jobSchedule, 0)
		return nil
	})
	return additions, err
}

// knownSources holds a tenant's sources by their identities.
type knownSources map[[2]string]db.TenantSource

func (s *Service) listKnown(ctx context.Context, scope *postgres.Scope, conn db.DBTX) (knownSources, error) {
	rows, err := db.New(conn).SourceList(ctx)
	known := knownSources{}
	for _, row := range rows {
		stored := candidate{kind: row.Kind, key: row.Key}
		if row.Kind == KindFeed && row.Secret != nil {
			stored.secret, _ = s.target(scope, db.TenantSource(row)) // one that cannot be opened is like no other
		}
		known[stored.identity()] = db.TenantSource(row)
	}
	return known, err
}

func (s *Service) checkAll(ctx context.Context, scope *postgres.Scope, candidates []*candidate, known knownSources) {
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	var checks errgroup.Group
	checks.SetLimit(checksAtOnce)
	for _, c := range candidates {
		if _, exists := known[c.identity()]; c.refusal == nil && (!exists || c.secret != "") {
			checks.Go(func() error {
				if err := s.check(ctx, scope, c); isPermanent(err) {
					c.refusal = err
				}
				return nil
			})
		}
	}
	_ = checks.Wait() // each keeps its own error
}

// check calls a candidate once, and fills in what the answer tells.
func (s *Service) check(ctx context.Context, scope *postgres.Scope, c *candidate) error {
	switch c.kind {
	case KindChannel:
		page, err := s.channels.Page(ctx, c.key, 0)
		c.title = page.Title
		return err
	case KindBot:
		handle, err := s.bots.Handle(ctx, c.secret)
		if err == nil {
			c.address = "@" + handle
		}
		return err
	}
	found, title, err := s.feeds.Find(ctx, scope.ID(), cmp.Or(c.secret, c.key))
	if !isPermanent(err) {
		c.title = title
		c.setURL(found)
	}
	return err
}

func (s *Service) store(ctx context.Context, tx *postgres.Tx, scope *postgres.Scope, candidates []*candidate) ([]Addition, error) {
	q := db.New(tx)
	if err := q.SourceLockAdditions(ctx, scope.ID().String()); err != nil {
		return nil, err
	}
	known, err := s.listKnown(ctx, scope, tx)
	if err != nil {
		return nil, err
	}
	additions := make([]Addition, len(candidates))
	for i, c := range candidates {
		row, exists := known[c.identity()]
		if c.refusal == nil && !exists && len(known) >= maxSources {
			c.refusal = errTooManySources
		}
		additions[i] = Addition{Input: c.input, Outcome: "exists"}
		switch {
		case c.refusal != nil:
			failure := failureOf(c.refusal)
			additions[i].Outcome, additions[i].Code, additions[i].Detail = "refused", failure.Code, failure.Message.In(ctx)
			continue
		case !exists:
			id := dbutil.NewID(sourcePrefix)
			if additions[i].Outcome = "added"; c.kind == KindFeed && c.secret != "" {
				c.key += "#" + id // its address hides what tells it from other feeds
			}
			row, err = q.SourceInsert(ctx, db.SourceInsertParams{
				ID: id, Kind: c.kind, Key: c.key, Address: s.cleanText(c.address, maxURLBytes), Title: s.cleanText(c.title, maxNameLength),
				Secret: s.seal(scope, id, c.secret), IntervalSeconds: int32(intervals[c.kind].usual.Seconds()),
			})
			known[c.identity()] = row
		case c.secret != "": // pasted again, with what may be a new token or password
			row, err = q.SourceChange(ctx, db.SourceChangeParams{ID: row.Id, Secret: s.seal(scope, row.Id, c.secret), PollNow: true})
		}
		if err != nil {
			return nil, err
		}
		additions[i].Source = new(sourceOf(ctx, scope, row))
	}
	return additions, nil
}

func (s *Service) cleanText(text string, characters int) string {
	return s.config.Cleaner.String(ingress.Cut(text, characters))
}

func allRefused(candidates []*candidate) error {
	const named = 10
	var ru, en []string
	for i, c := range candidates {
		if c.refusal == nil {
			return nil
		}
		if message := failureOf(c.refusal).Message; i < named {
			ru, en = append(ru, c.input+": "+message.RU), append(en, c.input+": "+message.EN)
		}
	}
	return fault.Translated(fault.Invalid, failureOf(candidates[0].refusal).Code, i18n.Text{RU: strings.Join(ru, "\n"), EN: strings.Join(en, "\n")})
}

// failureOf hides the text of an error that was not written for the user.
func failureOf(err error) *fetch.Error {
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		return failure
	}
	if refusal := fault.From(err); refusal.Kind == fault.Forbidden { // a limit of the tenant's
		return &fetch.Error{Code: refusal.Code, Message: refusal.Text()}
	}
	return &fetch.Error{Code: "internal", Message: i18n.T("Внутренняя ошибка; подробности в журнале сервера", "Internal error; the server's log says more")}
}

func refusalOf(err error) error {
	return fault.Translated(fault.Invalid, failureOf(err).Code, failureOf(err).Message)
}

func isPermanent(err error) bool { return err != nil && failureOf(err).Permanent }
