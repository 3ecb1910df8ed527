package kanban

import (
	"context"
	"strings"

	"github.com/maypok86/otter/v2"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/leads/kanban/internal/fit"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

const (
	// keptLessons is how many of the latest taken cards fit learns from, and how many trashed ones.
	keptLessons    = 300
	cachedProfiles = 200
	// blockLength is how much of each block of a summary counts towards fit.
	blockLength = 300
)

// Preferences are the tenant's settings that order and filter its cards.
type Preferences struct {
	Profile string
	Pricing Pricing
}

// job is the card without its contacts, which a profile or a filter could otherwise spell out.
func (c *Card) job() fit.Job {
	job := fit.Job{
		Title: c.Title, Location: valueOf(c.Location), Format: valueOf(c.WorkFormat), Stack: c.Stack, Levels: c.Levels, Closed: c.Closed,
		Channels: []string{BareName(c.Channel.Name), BareName(c.Channel.Handle), BareName(c.SourceDialogID)},
	}
	for line := range strings.Lines(c.Summary) {
		if !strings.HasPrefix(line, "Условия: ") && !strings.HasPrefix(line, "Формат: ") {
			job.Body += textparse.Cut(line, blockLength) + "\n"
		}
	}
	textparse.MaskContacts(c.knownContacts(), &job.Title, &job.Body, &job.Location)
	return job
}

// Prepare does the part of [Service.AddTx] that needs no database, and so can be done for many drafts at once.
func (d *Draft) Prepare() { d.terms = d.job().Terms() }

// Rate sets the cards' fit, with its reasons in the context's language.
func (s *Service) Rate(ctx context.Context, scope *postgres.Scope, cards []Card) error {
	if len(cards) == 0 {
		return nil
	}
	taste, err := s.taste(ctx, scope)
	for i := 0; i < len(cards) && taste != nil; i++ {
		score, reasons := taste.Explain(cards[i].job(), cards[i].Pay)
		cards[i].Fit, cards[i].FitReasons = new(fit.Percent(score)), make([]string, len(reasons))
		for n, reason := range reasons {
			cards[i].FitReasons[n] = reason.In(ctx)
		}
	}
	return err
}

// taste is nil while there is nothing to go on.
func (s *Service) taste(ctx context.Context, scope *postgres.Scope) (*fit.Taste, error) {
	preferences, err := s.Preferences(ctx, scope)
	if err != nil {
		return nil, err
	}
	stored, err := s.FitLessons(ctx, scope)
	if err != nil {
		return nil, err
	}
	lessons := make([]fit.Lesson, len(stored))
	for i, lesson := range stored {
		lessons[i] = fit.Lesson{Terms: lesson.Terms, Taken: lesson.Taken}
	}
	profile, err := s.profiles.Get(ctx, preferences.Profile, otter.LoaderFunc[string, *fit.Profile](func(_ context.Context, text string) (*fit.Profile, error) {
		return fit.ReadProfile(text), nil
	}))
	var pay float64
	if profile != nil && profile.Pay != nil {
		least := profile.Pay.From
		if least == nil {
			least = profile.Pay.To
		}
		pay = preferences.Pricing.sortable(&Budget{From: least, Currency: profile.Pay.Currency, Period: OrNull(profile.Pay.Period)})
	}
	return fit.NewTaste(profile, pay, lessons), err
}

// FitLesson is what fit keeps of a card that was taken or trashed: hashes of its words.
type FitLesson struct {
	CardID  string `json:"cardId"`
	Taken   bool   `json:"taken"`
	Terms   []byte `json:"terms"`
	MovedAt int64  `json:"movedAt"`
}

// FitLessons returns all that fit has learned from.
func (*Service) FitLessons(ctx context.Context, scope *postgres.Scope) ([]FitLesson, error) {
	rows, err := dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.TenantFitLesson, error) {
		return db.New(conn).FitLessonList(ctx)
	})
	lessons := make([]FitLesson, len(rows))
	for i, row := range rows {
		lessons[i] = FitLesson{CardID: row.CardId, Taken: row.Taken, Terms: row.Terms, MovedAt: row.MovedAt.UnixMilli()}
	}
	return lessons, err
}

// learnFit brings the lessons in line with where the cards now are.
func learnFit(ctx context.Context, q *db.Queries, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := q.FitLessonUnlearn(ctx, ids); err != nil {
		return err
	}
	if err := q.FitLessonLearn(ctx, ids); err != nil {
		return err
	}
	return q.FitLessonTrim(ctx, keptLessons)
}
