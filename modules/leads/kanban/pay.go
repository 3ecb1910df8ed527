package kanban

import (
	"cmp"

	"sluice/modules/leads/rates"
)

// Month is the period over which pay is compared, unless a rule names another.
const Month = "month"

// workingHours are those of full-time work.
var workingHours = map[string]float64{"hour": 1, "day": 8, Month: 168, "year": 12 * 168}

// Budget is pay. One of From and To may be missing.
type Budget struct {
	_        struct{} `nullable:"true"`
	From     *float64 `json:"from"`
	To       *float64 `json:"to"`
	Currency string   `json:"cur" doc:"An ISO code, or USDT."`
	Period   *string  `json:"period" doc:"hour, day, month, year or project."`
}

// Top returns the most that the budget names, or 0 if there is none.
func (b *Budget) Top() float64 {
	switch {
	case b != nil && b.To != nil:
		return *b.To
	case b != nil && b.From != nil:
		return *b.From
	}
	return 0
}

// Per returns the top of the pay over a period, by default a month. A sum for a project, or with no period, counts as it stands.
func (b *Budget) Per(period string) float64 {
	if b == nil || workingHours[valueOf(b.Period)] == 0 {
		return b.Top()
	}
	return b.Top() * workingHours[cmp.Or(period, Month)] / workingHours[*b.Period]
}

// Pricing is how a tenant sees pay today.
type Pricing struct {
	Rates rates.Table
	// Currency is the one that rules are in. Shown says that cards show their pay in it too.
	Currency string
	Shown    bool
}

// SetBudget gives a card its pay, or none, and what follows from that.
func (p Pricing) SetBudget(card *Card, budget *Budget) {
	card.Budget, card.Pay = budget, p.sortable(budget)
	card.BudgetPhrase, card.BudgetTax, card.Converted, card.RatesDate, card.RatesBundled = "", "", nil, "", false
	if p.Shown {
		card.Converted = p.Convert(budget)
	}
	if card.Converted != nil && budget.Currency != p.Currency {
		card.RatesDate, card.RatesBundled = p.Rates.Date, p.Rates.Bundled
	}
}

// sortable returns pay as [Card.Pay] has it.
func (p Pricing) sortable(budget *Budget) float64 { return p.convert(budget, "RUB").Per(Month) }

// Convert returns pay in the tenant's currency, or nil if there is no pay or no rate.
func (p Pricing) Convert(budget *Budget) *Budget { return p.convert(budget, p.Currency) }

func (p Pricing) convert(budget *Budget, currency string) *Budget {
	if budget == nil {
		return nil
	}
	converted := *budget
	converted.Currency = currency
	for _, bound := range []**float64{&converted.From, &converted.To} {
		if *bound != nil {
			amount, ok := p.Rates.Convert(**bound, budget.Currency, currency)
			if !ok {
				return nil
			}
			*bound = &amount
		}
	}
	return &converted
}
