// Package settings holds each tenant's choices of how posts are judged. Only
// what the user has changed is stored, so a better default reaches everyone else.
package settings

import (
	"context"
	"encoding/json"

	"sluice/modules/leads/settings/internal/db"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/postgres"
)

// Settings are all of a tenant's settings.
type Settings struct {
	StopPhrases         []string        `json:"stopPhrases" doc:"A post that has one of these is rejected."`
	MinLen              int             `json:"minLen" doc:"A post of fewer characters is rejected."`
	BlockResumes        bool            `json:"blockResumes"`
	OffersOnly          bool            `json:"offersOnly" doc:"Reject adverts, vendors' posts, news, chat and closed jobs."`
	BlockedAuthors      []string        `json:"blockedAuthors" doc:"Each a handle or a whole name. To see or change them takes the role pii-viewer."`
	MinBudget           *float64        `json:"minBudget" doc:"Reject pay below this, a month in the target currency. A post that names no pay passes."`
	WantedType          string          `json:"wantedType" enum:"both,hire,order"`
	BudgetRequiredHire  bool            `json:"budgetRequiredHire" doc:"Reject vacancies that name no amount."`
	BudgetRequiredOrder bool            `json:"budgetRequiredOrder" doc:"Reject orders that name no amount."`
	SimilarDedup        bool            `json:"similarDedup"`
	AIEnabled           bool            `json:"aiEnabled"`
	AIFilterEnabled     bool            `json:"aiFilterEnabled"`
	MLEnabled           bool            `json:"mlEnabled"`
	DomainKeywords      []string        `json:"domainKeywords" doc:"The user's field of work, given to the AI."`
	HireMarkers         []string        `json:"hireMarkers" doc:"Words that tell a vacancy from an order."`
	ResumeMarkers       []string        `json:"resumeMarkers"`
	LevelTerms          []string        `json:"levelTerms"`
	ConversionOn        bool            `json:"conversionOn"`
	TargetCurrency      string          `json:"targetCurrency"`
	AutoArchive         bool            `json:"autoArchive"`
	ArchiveAfterDays    int             `json:"archiveAfterDays"`
	RejectDays          int             `json:"rejectDays" doc:"How long a reject is kept."`
	Profile             string          `json:"profile" doc:"What the user does and wants, in their words. It orders cards by fit, and rejects none."`
	ReplyTemplates      []ReplyTemplate `json:"replyTemplates"`
}

// ReplyTemplate is an answer to a post, with blanks for a card's fields.
type ReplyTemplate struct {
	Name string `json:"name"`
	Text string `json:"text" doc:"The web app fills in {title}, {company}, {stack}, {pay}, {channel} and {link}."`
}

// Service reads and changes settings.
type Service struct {
	// OnChange is told of every change.
	OnChange dbutil.Hooks[Changes]

	currencies []string
}

// New returns the service. Currencies are the codes that targetCurrency may be.
func New(currencies []string) *Service { return &Service{currencies: currencies} }

func (s *Service) defaults() Settings {
	return Settings{
		StopPhrases: []string{}, MinLen: 24, BlockResumes: true, WantedType: "both", SimilarDedup: true,
		OffersOnly: true, BlockedAuthors: []string{}, ReplyTemplates: []ReplyTemplate{},
		AIEnabled: true, AIFilterEnabled: true, MLEnabled: true, DomainKeywords: []string{},
		HireMarkers: textparse.DefaultHireMarkers(), ResumeMarkers: textparse.DefaultResumeMarkers(), LevelTerms: textparse.DefaultLevelTerms(),
		ConversionOn: true, TargetCurrency: "RUB", AutoArchive: true, ArchiveAfterDays: 14, RejectDays: 3,
	}
}

// Get returns the tenant's settings.
func (s *Service) Get(ctx context.Context, scope *postgres.Scope) (Settings, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) (Settings, error) { return s.load(ctx, db.New(conn)) })
}

// GetTx is Get as part of tx.
func (s *Service) GetTx(ctx context.Context, tx *postgres.Tx) (Settings, error) {
	return s.load(ctx, db.New(tx))
}

func (s *Service) load(ctx context.Context, q *db.Queries) (Settings, error) {
	settings := s.defaults()
	stored, err := q.SettingsGet(ctx)
	if err == nil {
		err = json.Unmarshal([]byte(stored), &settings)
	}
	return settings, err
}

// With returns the settings as they would be after the changes, and stores nothing.
func (s *Service) With(ctx context.Context, scope *postgres.Scope, changes Changes) (settings Settings, err error) {
	checked, err := s.check(changes)
	if err != nil {
		return settings, err
	}
	if settings, err = s.Get(ctx, scope); err == nil {
		err = json.Unmarshal(checked, &settings)
	}
	return settings, err
}

// Update makes all the changes or none, and returns every setting.
func (s *Service) Update(ctx context.Context, scope *postgres.Scope, changes Changes) (settings Settings, err error) {
	checked, err := s.check(changes)
	if err != nil {
		return settings, err
	}
	return dbutil.Value(ctx, scope.Write, func(ctx context.Context, tx *postgres.Tx) (Settings, error) {
		if err := db.New(tx).SettingsPut(ctx, string(checked)); err != nil {
			return settings, err
		}
		if err := s.OnChange.Run(ctx, tx, scope, changes); err != nil {
			return settings, err
		}
		return s.load(ctx, db.New(tx))
	})
}
