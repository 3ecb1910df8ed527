package kanban

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/maypok86/otter/v2"

	"sluice/modules/leads/textparse"
	"sluice/modules/platform/memo"
	"sluice/modules/platform/postgres"
)

// cachedFilerBytes roughly bounds the memory of the filers that a node keeps.
const cachedFilerBytes = 64 << 20

// Filer is a tenant's boards with the terms of all their rules in one index, so that
// a card is read once however many there are. It is safe for concurrent use.
type Filer struct {
	Boards

	phrases *textparse.Phrases
	uses    map[termKey][]termUse
	bytes   int
}

// termKey is a term of one of the lists, as a card would spell it.
type termKey struct {
	list int
	term string
}

// termUse is a term's place among the boards.
type termUse struct{ board, list, place int16 }

// spellings returns the keys under which a list's term and a card's value meet.
func spellings(list int, term string) []string {
	switch list {
	case listStack:
		return []string{strings.ToLower(term), strings.ToLower(cmp.Or(textparse.CanonicalStack(term), term))}
	case listLevels:
		return []string{strings.ToLower(term), strings.ToLower(cmp.Or(textparse.CanonicalLevel(term), term))}
	case listChannels:
		return []string{BareName(term)}
	}
	return []string{term}
}

// BareName is a channel's or a person's name in the form in which two are compared: @Jobs and t.me/jobs are one.
func BareName(name string) string {
	name = textparse.Fold(strings.TrimSpace(name))
	for _, prefix := range []string{"https://", "http://", "t.me/s/", "t.me/", "@"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

// placeStem drops the ending that a Russian name changes in «в Москве».
func placeStem(place string) string {
	if last, size := utf8.DecodeLastRuneInString(place); strings.ContainsRune("аяьы", last) && utf8.RuneCountInString(place) > 2 {
		return place[:len(place)-size]
	}
	return place
}

// NewFiler compiles the boards' rules.
func NewFiler(boards Boards) *Filer {
	const boardBytes, termBytes = 500, 150
	f := &Filer{Boards: boards, uses: map[termKey][]termUse{}, bytes: boardBytes * (len(boards) + 1)}
	var phrases []string
	for board := range boards {
		for list, terms := range boards[board].Rules.lists() {
			for place, term := range *terms {
				if list == listLocations {
					term = placeStem(term)
				}
				for _, spelling := range spellings(list, term) {
					f.uses[termKey{list, spelling}] = append(f.uses[termKey{list, spelling}], termUse{int16(board), int16(list), int16(place)})
				}
				if f.bytes += termBytes + 4*len(term); list == listKeywords || list == listExclude || list == listLocations {
					phrases = append(phrases, term)
				}
			}
		}
	}
	slices.Sort(phrases)
	f.phrases = textparse.NewPhrases(slices.Compact(phrases))
	return f
}

func newFilerCache() memo.Cache[[sha256.Size]byte, *Filer] {
	return otter.Must(&otter.Options[[sha256.Size]byte, *Filer]{
		MaximumWeight: cachedFilerBytes,
		Weigher:       func(_ [sha256.Size]byte, f *Filer) uint32 { return uint32(min(f.bytes, cachedFilerBytes)) },
	})
}

// Filer returns the tenant's boards as they are now. They are compiled once for each change.
func (s *Service) Filer(ctx context.Context, scope *postgres.Scope) (*Filer, error) {
	rows, err := listBoards(ctx, scope)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	for _, row := range rows {
		_, _ = fmt.Fprintf(hash, "%q %q %q %d %t %t %s\n", row.Id, row.Name, row.Color, row.Position, row.Suggested, row.AutoFile, row.Rules)
	}
	compile := func(context.Context, [sha256.Size]byte) (*Filer, error) {
		boards, err := readBoards(rows)
		return NewFiler(boards), err
	}
	return s.filers.Get(ctx, [sha256.Size]byte(hash.Sum(nil)), otter.LoaderFunc[[sha256.Size]byte, *Filer](compile))
}

// Matches are the terms of each board's rules that a card has.
type Matches struct {
	boards Boards
	card   Candidate
	found  map[int16][]termUse // by board
}

// Match looks a card up in every board's rules.
func (f *Filer) Match(card Candidate) Matches {
	m := Matches{boards: f.Boards, card: card, found: map[int16][]termUse{}}
	if len(f.uses) == 0 {
		return m
	}
	phrases := f.phrases.FindAll(card.Text())
	for list, values := range [listCount][]string{
		listKeywords: phrases, listExclude: phrases, listStack: card.Stack, listLevels: card.Levels,
		listFormats: {valueOf(card.WorkFormat)}, listLocations: f.phrases.FindAll(valueOf(card.Location)),
		listChannels: {card.Channel.Name, card.Channel.Handle, card.SourceDialogID},
	} {
		for _, value := range values {
			for _, spelling := range spellings(list, value) {
				for _, use := range f.uses[termKey{list, spelling}] {
					m.found[use.board] = append(m.found[use.board], use)
				}
			}
		}
	}
	return m
}

// Accepts reports whether the rules of the board at an index accept the card, and lists what matched.
func (m Matches) Accepts(board int) (hits []string, ok bool) {
	rules, found := &m.boards[board].Rules, m.found[int16(board)]
	if (rules.wantsType() && m.card.IsVacancy != (rules.Type == Hire)) || !rules.acceptsPay(m.card.Pay) {
		return nil, false
	}
	lists := rules.lists()
	for list, terms := range lists {
		has := slices.ContainsFunc(found, func(use termUse) bool { return int(use.list) == list })
		if len(*terms) > 0 && has == (list == listExclude) {
			return nil, false
		}
	}

	slices.SortFunc(found, func(a, b termUse) int { return cmp.Or(cmp.Compare(a.list, b.list), cmp.Compare(a.place, b.place)) })
	for _, use := range found {
		if term := (*lists[use.list])[use.place]; !slices.Contains(hits, term) {
			hits = append(hits, term)
		}
	}
	if rules.wantsType() {
		hits = append(hits, rules.Type)
	}
	if rules.wantsBudget() && m.card.Pay != nil {
		hits = append(hits, "≥ "+strconv.FormatFloat(*rules.MinBudget, 'f', -1, 64))
	}
	return hits, true
}

// Takes is Accepts for a card that nobody proposed, which only a rule that is set can claim.
func (m Matches) Takes(board int) (hits []string, ok bool) {
	if !m.boards[board].Rules.Active() {
		return nil, false
	}
	return m.Accepts(board)
}

// Filing is where a new card goes.
type Filing struct {
	Col  string
	Hits []string
	// ByRules says that no board was proposed, and one took the card by its rules.
	ByRules bool
}

// File finds a card's column. A proposed board gets it if its rules accept it. With
// no such board, the first one with AutoFile and rules that accept it does.
func (f *Filer) File(card Candidate, proposed string) Filing {
	matches := f.Match(card)
	if i := slices.IndexFunc(f.Boards, func(board Board) bool { return board.ID == proposed }); i >= 0 {
		if hits, ok := matches.Accepts(i); ok {
			return Filing{Col: proposed, Hits: hits}
		}
		return Filing{Col: Inbox}
	}
	for i := range f.Boards {
		if f.Boards[i].AutoFile {
			if hits, ok := matches.Takes(i); ok {
				return Filing{Col: f.Boards[i].ID, Hits: hits, ByRules: true}
			}
		}
	}
	return Filing{Col: Inbox}
}
