package pipeline

import (
	"cmp"
	"slices"
	"time"

	"sluice/modules/leads/classify"
	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline/internal/db"
	"sluice/modules/leads/textparse"
)

// item is a queued post, or one offer of a digest, and what the stages have made of it so far.
// A digest's items share its Id, and each has its own Text and Part. Text is the whole of it.
type item struct {
	db.TenantQueueItem

	// now is the database's time when the item was read.
	now time.Time
	// text is dropped once the parser has been asked everything, since it is large.
	text        *textparse.Text
	local       textparse.Post
	reading     classify.Reading
	fingerprint textparse.Fingerprint
	// letters and symbols name the text, and hash is its entry among the claims.
	letters, symbols, hash string
	// screened says that this step screens the item, and waits that it leaves that to the next.
	screened, waits bool
	// original is the item of the same batch that this one repeats.
	original *item
	// revises holds the cards of which this is a repost or, with isEdit, the edited message.
	revises []string
	isEdit  bool
	// byLLM says that the classifier was an LLM, and not the local parser.
	byLLM bool
	// suspect is the model's flag for its card.
	suspect *kanban.Suspicion

	// At most one of refusal and card is set. An item with neither goes on.
	refusal *refusal
	card    *kanban.Draft
	lessons []bayes.Lesson
	tally   Tally
}

func newItem(row db.TenantQueueItem, now time.Time) *item {
	row.Text, row.FullText, row.MsgId = cmp.Or(row.FullText, row.Text), "", cmp.Or(row.MsgId, row.PartOf)
	return &item{TenantQueueItem: row, now: now, text: textparse.Read(row.Text)}
}

func (it *item) decided() bool { return it.refusal != nil || it.card != nil }

func (it *item) refusedAt(stages ...string) bool {
	return it.refusal != nil && slices.Contains(stages, it.refusal.stage)
}

func (it *item) channel() kanban.Channel {
	return kanban.Channel{Name: it.ChannelName, Handle: it.ChannelHandle, Hue: it.ChannelHue}
}

// read does all that takes nothing but the post and the settings: it splits a digest,
// parses each offer, and applies the rules. last says that this step decides every post.
func (p *pass) read(whole *item, last bool) (items []*item) {
	defer func() {
		if items == nil { // after a panic
			items = []*item{whole}
		}
	}()
	defer p.recoverItem(whole)

	offers := []*textparse.Text{whole.text}
	if p.stale(whole); whole.Text == Unreadable {
		whole.Text, whole.refusal = "", refuseUnreadable()
	}
	if whole.Part == 0 && !whole.decided() && (whole.Force || !p.blocks(whole.Author)) {
		offers = whole.text.Offers()
	}
	parts := make([]*item, len(offers))
	for n, offer := range offers {
		it := new(*whole)
		if len(offers) > 1 {
			it.text, it.Text, it.Part = offer, offer.String(), int32(n+1)
		}
		it.nameText(it.Text)
		p.parseLocally(it)
		it.fingerprint = it.text.Fingerprint()

		// A digest's outcomes commit together, and a notice that a job is filled must not overtake that job's post.
		isLate := (len(offers) > 1 || it.local.Closed) && !it.decided()
		it.waits, it.screened = isLate && !last, !it.Force && (isLate && last || !isLate && it.Status != statusFiltered)
		if it.screened {
			runStages(it, p.ruleStages())
		}
		it.text, parts[n] = nil, it
	}
	return parts
}

// those returns the items that pass a test, in their own order.
func those(items []*item, test func(*item) bool) (passed []*item) {
	for _, it := range items {
		if test(it) {
			passed = append(passed, it)
		}
	}
	return passed
}

func undecided(items []*item) []*item {
	return those(items, func(it *item) bool { return !it.decided() })
}
