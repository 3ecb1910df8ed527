// Package sources brings posts to the pipeline: from Telegram channels and bots,
// from feeds, from files and from Sluice's own queues.
//
// A tenant's scheduler starts a River job for each source that is due. The job
// takes the source's lease and reads it step by step, with no transaction open;
// each step's posts then commit together with the cursor that lies past them. The
// readers, under internal/, know nothing of the database.
package sources

import (
	"context"
	"log/slog"
	"net/url"
	"slices"
	"strings"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/leads/sources/internal/feed"
	"sluice/modules/leads/sources/internal/telegram"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/secrets"
)

// The beginnings of ids. A card's sourceId is of either kind.
const (
	sourcePrefix = "s_"
	importPrefix = "i_"
)

// Config is what the sources work with.
type Config struct {
	Jobs     *jobs.Runner // not yet started: New registers the sources' work
	Pipeline *pipeline.Service
	Queues   Queues
	Settings *settings.Service
	Keyring  *secrets.Keyring
	Cleaner  *ingress.Cleaner
	Logger   *slog.Logger

	// TelegramWebURL and TelegramAPIURL have no trailing slash. TelegramProxy may be nil.
	TelegramWebURL, TelegramAPIURL string
	TelegramProxy                  *url.URL
	// Guard says where a feed may be.
	Guard *outbound.Guard
}

// Service is the sources of every tenant.
type Service struct {
	*Importer

	config   Config
	channels *telegram.Channels
	bots     *telegram.Bots
	feeds    *feed.Reader
}

// New returns the sources, joined to their neighbours.
func New(config Config) *Service {
	toTelegram := outbound.Config{Proxy: config.TelegramProxy, ConnectTimeout: config.Guard.ConnectTimeout}
	s := &Service{
		Importer: NewImporter(config.Pipeline, config.Settings, config.Cleaner),
		config:   config,
		channels: telegram.NewChannels(config.TelegramWebURL, toTelegram, config.Cleaner),
		bots:     telegram.NewBots(config.TelegramAPIURL, toTelegram, config.Cleaner),
		feeds:    feed.NewReader(config.Guard, config.Cleaner),
	}
	config.Jobs.Register(jobSchedule, s.schedule)
	config.Jobs.RegisterTask(taskPoll, pollsPerNode, s.poll)
	config.Jobs.Register(jobQueues, s.readQueues)
	config.Queues.Watch(jobQueues)
	config.Pipeline.OnCards.Add(countCards)
	config.Pipeline.OnCards.Add(s.publishCards)
	return s
}

// countCards credits each card to the source or the import that it came from.
func countCards(ctx context.Context, tx *postgres.Tx, _ *postgres.Scope, cards []kanban.Card) error {
	ids := make([]string, len(cards))
	for i := range cards {
		ids[i] = cards[i].SourceID
	}
	cameFrom := func(prefix string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, prefix) })
	}
	if cameFrom(sourcePrefix) {
		if err := db.New(tx).SourceAddCards(ctx, ids); err != nil {
			return err
		}
	}
	if cameFrom(importPrefix) {
		return db.New(tx).ImportAddCards(ctx, ids)
	}
	return nil
}
