package pipeline

import (
	"context"
	"slices"
	"strings"

	"sluice/modules/leads/classify"
	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/textparse"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/ingress"
)

// reader returns the tenant's AI, or nil if the local parser is the classifier.
func (p *pass) reader(ctx context.Context) (*classify.Reader, error) {
	if !p.settings.AIEnabled {
		return nil, nil
	}
	brief := classify.Brief{Field: p.settings.DomainKeywords}
	for _, board := range p.boards.Boards {
		brief.Boards = append(brief.Boards, classify.Board{ID: board.ID, Name: board.Name, Keywords: slices.Concat(board.Rules.Keywords, board.Rules.Stack)})
	}
	reader, err := p.service.config.LLM.Reader(ctx, p.scope, brief)
	if err != nil && !fault.Is(err, fault.Unavailable) {
		p.logger.ErrorContext(ctx, "the AI cannot be set up; going on without it", "error", err)
		return nil, nil
	}
	return reader, err
}

// classify decides every item.
func (p *pass) classify(ctx context.Context, items []*item) error {
	if p.ai != nil {
		if err := p.similar(ctx, items); err != nil { // a repost is not worth a call
			return err
		}
		if err := p.askAI(ctx, undecided(items)); err != nil {
			return err
		}
	}
	p.run(items, p.budgetRequired, p.lowPay, p.cardByClassifier)
	return nil
}

func (p *pass) parseLocally(it *item) {
	it.local = it.text.Parse(p.parserOptions(it))
	it.reading = classify.Reading{Post: it.local}
}

// askAI fails with [classify.ErrLater] if the items are to stay in the queue.
func (p *pass) askAI(ctx context.Context, items []*item) error {
	texts := make([]string, len(items))
	for i, it := range items {
		texts[i] = ingress.Cut(it.Text, maxStoredLength)
	}
	answers, err := p.ai.ReadAll(ctx, texts)
	if err == nil {
		p.run(items, func(it *item) { p.readByAI(it, answers[slices.Index(items, it)]) })
	}
	return err
}

// readByAI is both the AI's filter and its parse. If the call failed, the post passes with the local parse.
func (p *pass) readByAI(it *item, answer classify.Answer) {
	reading, err := answer.Reading()
	switch {
	case err == nil && reading.Spam && !it.Force:
		it.dropByAI(refuseSpamByAI())
	case err == nil && reading.OffTopic && !it.Force && p.settings.AIFilterEnabled:
		it.dropByAI(refuseByFilter(reading.Reason))
	case err != nil || strings.TrimSpace(reading.Title) == "":
		it.tally.AIFail = 1
	default:
		// The AI is not told the post's channel, which is no contact.
		reading.Contacts = slices.DeleteFunc(slices.Clone(reading.Contacts), func(c textparse.Contact) bool { return c.IsChannel(it.ChannelHandle) })
		it.reading, it.byLLM = filledIn(reading, it.local), true
	}
}

// filledIn completes the AI's reading with what only the local parser found.
func filledIn(reading classify.Reading, local textparse.Post) classify.Reading {
	if reading.Budget == nil {
		reading.Budget = local.Budget
	}
	if len(reading.Contacts) == 0 {
		reading.Contacts = local.Contacts
	}
	if len(reading.Stack) == 0 {
		reading.Stack = local.Stack
	}
	if len(reading.Levels) == 0 {
		reading.Levels = local.Levels
	}
	if reading.Summary == "" {
		reading.Summary = local.Summary
	}
	if !reading.TypeKnown {
		reading.IsVacancy = local.IsVacancy
	}
	return reading
}

func (it *item) dropByAI(verdict *refusal) {
	it.refusal, it.tally.AIDrop, it.byLLM = verdict, 1, true
	it.teach(bayes.LabelSpam)
}

func (it *item) teach(label string) {
	it.lessons = append(it.lessons, bayes.Lesson{Text: it.Text, Label: label, Weight: aiWeight})
}

func (p *pass) budgetRequired(it *item) {
	required := p.settings.BudgetRequiredOrder
	if it.reading.IsVacancy {
		required = p.settings.BudgetRequiredHire
	}
	if required && !it.Force && it.reading.Budget == nil {
		it.refusal, it.tally.NoBudget = refuseNoBudget(), 1
	}
}

func (p *pass) lowPay(it *item) {
	least := p.settings.MinBudget
	if least == nil || it.Force {
		return
	}
	if pay := p.pricing().Convert(budgetOf(it.reading.Budget)); pay != nil && pay.Per(kanban.Month) < *least {
		it.refusal = refuseLowPay(pay, *least)
	}
}

func (p *pass) cardByClassifier(it *item) {
	p.makeCard(it)
	it.tally.AIStored = 1
	if p.boards.Learnable(it.reading.Board) {
		it.teach(it.reading.Board)
	}
	switch {
	case it.reading.TypeKnown && it.reading.IsVacancy:
		it.teach(bayes.LabelHire)
	case it.reading.TypeKnown:
		it.teach(bayes.LabelOrder)
	}
}
