package rates

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"sluice/modules/leads/rates/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/postgres"
)

const (
	// maxAge is well under a day, since the bank publishes at no fixed hour.
	maxAge = 6 * time.Hour
	// A failed fetch is tried again after firstRetry, and then ever more rarely.
	firstRetry = 5 * time.Second
	maxRetry   = 15 * time.Minute
)

// Service keeps the rates, which all tenants and nodes share.
type Service struct {
	control *postgres.Control
	logger  *slog.Logger
}

// New returns the service.
func New(database *postgres.DB, logger *slog.Logger) *Service {
	return &Service{control: database.Control(), logger: logger}
}

// Current is a [Source]: the rates last fetched, or else the bundled ones.
func (s *Service) Current(ctx context.Context) (Table, error) {
	table, _, err := s.load(ctx)
	return table, err
}

func (s *Service) load(ctx context.Context) (table Table, age time.Duration, err error) {
	rows, err := dbutil.Value(ctx, s.control.Read, func(ctx context.Context, conn postgres.Conn) ([]db.RatesGetRow, error) {
		return db.New(conn).RatesGet(ctx)
	})
	if err != nil || len(rows) == 0 {
		return Bundled(), maxAge, err
	}
	table.Date = rows[0].Day
	err = json.Unmarshal(rows[0].Roubles, &table.Roubles)
	return table, dbutil.Duration(rows[0].AgeSeconds), err
}

// KeepFresh fetches the rates from url now, and again whenever no node has for some hours, until ctx ends.
func (s *Service) KeepFresh(ctx context.Context, url string, connectTimeout time.Duration) {
	client := outbound.New(outbound.Config{ConnectTimeout: connectTimeout, RequestTimeout: 15 * time.Second})
	defer client.CloseIdleConnections()

	var accepted time.Duration // the age at which stored rates still serve
	for retry := firstRetry; ; {
		wait, err := s.refresh(ctx, client, url, accepted)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			s.logger.WarnContext(ctx, "cannot fetch exchange rates from SLUICE_RATES_URL; the last ones serve meanwhile", "error", err)
			wait, retry = retry, min(2*retry, maxRetry)
		default:
			accepted, retry = maxAge, firstRetry
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}

// refresh fetches the rates unless they are younger than accepted, and returns how long they will serve.
func (s *Service) refresh(ctx context.Context, client *http.Client, url string, accepted time.Duration) (time.Duration, error) {
	if _, age, err := s.load(ctx); err != nil || age < accepted {
		return accepted - age, err
	}
	table, err := download(ctx, client, url)
	if err != nil {
		return 0, err
	}
	roubles, err := json.Marshal(table.Roubles)
	if err != nil {
		return 0, err
	}
	return maxAge, s.control.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		return db.New(tx).RatesPut(ctx, table.Date, string(roubles))
	})
}

func download(ctx context.Context, client *http.Client, url string) (Table, error) {
	answer, err := fetch.Do(ctx, client, fetch.Request{URL: url, Header: http.Header{"User-Agent": {"Sluice"}}})
	switch {
	case err != nil:
		return Table{}, err
	case answer.Status != http.StatusOK:
		return Table{}, answer.Unexpected()
	}
	return ReadDaily(bytes.NewReader(answer.Body))
}
