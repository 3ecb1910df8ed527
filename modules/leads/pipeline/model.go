package pipeline

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/redact"
)

// The weights of a lesson. A negative one unlearns.
const (
	userWeight = 1
	aiWeight   = 0.4
)

// predict is the ML stage. A model that fails decides nothing, unless it is the database that is away.
func (p *pass) predict(ctx context.Context, items []*item) error {
	if !p.settings.MLEnabled || len(items) == 0 {
		return nil
	}
	texts := make([]string, len(items))
	for i, it := range items {
		texts[i] = ingress.Cut(it.Text, maxStoredLength)
	}
	var predictions []bayes.Prediction
	err := recoverPanic(func() (err error) {
		predictions, err = p.service.config.Learner.Predict(ctx, p.scope, texts)
		return err
	})
	switch {
	case fault.Is(err, fault.Unavailable):
		return err
	case err != nil:
		p.logger.ErrorContext(ctx, "the model failed; going on without it", "error", err)
	case len(predictions) == len(items):
		predicted := make(map[*item]bayes.Prediction, len(items))
		for i, it := range items {
			predicted[it] = predictions[i]
		}
		p.run(items, func(it *item) { p.applyPrediction(it, predicted[it]) })
	}
	return nil
}

func (p *pass) applyPrediction(it *item, prediction bayes.Prediction) {
	if prediction.Suspect || prediction.Spam && !it.screened {
		it.suspect = &kanban.Suspicion{Score: math.Round(prediction.Score*100) / 100, Words: dbutil.NotNil(prediction.Words)}
	}
	switch {
	case !it.screened: // it passed this stage in an earlier step, which kept no flag
	case prediction.Spam:
		it.refusal, it.tally.MLDrop = refuseSpamByModel(prediction.Score, prediction.Words), 1
	case prediction.Type != "" && !p.wants(prediction.Type):
		it.refusal, it.tally.TypeDrop = refuseType(prediction.Type, sourceModel), 1
	case p.boards.Learnable(prediction.Board):
		p.cardByModel(it, prediction, prediction.Board)
	case prediction.Type != "" && !p.settings.AIEnabled:
		p.cardByModel(it, prediction, "")
	}
}

func (p *pass) cardByModel(it *item, prediction bayes.Prediction, board string) {
	if p.lowPay(it); it.decided() {
		return
	}
	it.reading.Board = board
	if prediction.Type != "" {
		it.reading.IsVacancy, it.reading.TypeKnown = prediction.Type == kanban.Hire, true
	}
	for _, term := range prediction.Terms {
		name := textparse.CanonicalStack(term)
		if name != "" && !slices.ContainsFunc(it.reading.Stack, func(known string) bool { return strings.EqualFold(known, name) }) {
			it.reading.Stack = append(it.reading.Stack, name)
		}
	}
	p.makeCard(it)
	it.tally.MLStored = 1
}

// ModelStatus describes the model, and how much it and the AI have decided.
type ModelStatus struct {
	Ready        bool   `json:"ready"`
	Examples     int64  `json:"examples"`
	MLDecisions  int64  `json:"mlDecisions"`
	AIDecisions  int64  `json:"aiDecisions" doc:"Those of the classifier, be it an LLM or the local parser."`
	LLMDecisions int64  `json:"llmDecisions" doc:"The part of aiDecisions that an LLM made."`
	SpamMode     string `json:"spamMode" enum:"learning,flags,refuses" doc:"What it does with spam. It only flags while refusing could lose real posts."`
	Checked      int    `json:"checked" doc:"The recent cards and lessons, other than spam, that it was tried on, each as if unseen."`
	Mistaken     int    `json:"mistaken" doc:"How many of those look like spam to it."`
}

// ModelStatus describes the tenant's model.
func (s *Service) ModelStatus(ctx context.Context, scope *postgres.Scope) (status ModelStatus, err error) {
	err = scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		row, err := db.New(conn).PumpDecisions(ctx)
		status.MLDecisions, status.AIDecisions, status.LLMDecisions = row.MlDecisions, row.AiDecisions, row.LlmDecisions
		return err
	})
	if err != nil {
		return status, err
	}
	model, err := s.config.Learner.Status(ctx, scope)
	status.Ready, status.Examples = model.Ready, model.Examples
	status.SpamMode, status.Checked, status.Mistaken = model.Mode, model.Checked, model.Mistaken
	return status, err
}

// recoverPanic runs code from outside the pipeline, whose panic over one post must not stop the pump.
func recoverPanic(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w\n%s", redact.Panic(cause), debug.Stack())
		}
	}()
	return fn()
}
