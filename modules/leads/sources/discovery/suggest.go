package discovery

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	// cardsRead is how many of the newest cards the suggestions come from.
	cardsRead      = 2000
	cardsAtOnce    = 250
	maxSuggestions = 20
	maxHidden      = 1000
	maxNameLength  = 200
)

var (
	// reference finds a name (3): as a handle (1), or in a link to a channel's page (2), to one of its posts (4) or to neither.
	reference = regexp.MustCompile(`(?i)(?:^|[^\w@./])(?:(@)|(?:https?://)?(?:www\.)?(?:t|telegram)\.me/(s/)?)([a-z]\w{3,31})\b(/\d{1,9}\b)?`)
	// servicePaths are those of t.me that are no channel.
	servicePaths = []string{"joinchat", "addlist", "addstickers", "addemoji", "addtheme", "share", "proxy", "socks", "boost", "setlanguage", "invoice", "contact", "login"}

	errBadChannel    = fault.BadInput(i18n.T("channel: ожидается от 1 до %d символов", "channel: expected 1 to %d characters").With(maxNameLength))
	errTooManyHidden = fault.BadInput(i18n.T("Скрыть можно не больше %d каналов", "At most %d channels can be hidden").With(maxHidden))
)

// ChannelSuggestion is a channel that is no source yet. Cards in the trash count for nothing.
type ChannelSuggestion struct {
	Channel  string `json:"channel" doc:"Its @handle, which POST /sources takes, or else its title."`
	Cards    int    `json:"cards" doc:"The cards that were forwarded from it or link to its posts: those that it would have brought."`
	Taken    int    `json:"taken" doc:"Those of them that are in the column taken."`
	Mentions int    `json:"mentions" doc:"The cards that only name it, as a footer does."`
	Example  string `json:"example" doc:"The id of one of those cards."`
}

// Suggest ranks channels by the good cards that they would have brought, a taken one counting twice.
// A bare handle may be a person's, so mentions count only for a caller who sees personal data.
func (s *Service) Suggest(ctx context.Context, scope *postgres.Scope, seesPII bool) ([]ChannelSuggestion, error) {
	known, isSource, err := s.known(ctx, scope)
	if err != nil {
		return nil, err
	}
	found, seen := map[string]*ChannelSuggestion{}, map[string]bool{}
	for offset := 0; offset < cardsRead; offset += cardsAtOnce {
		cards, _, err := s.Kanban.List(ctx, scope, kanban.Listing{Offset: offset, Limit: cardsAtOnce})
		if err != nil {
			return nil, err
		}
		for i := range cards {
			if card := &cards[i]; card.Col != kanban.Trash && !seen[card.ID] { // a new card moves the pages
				seen[card.ID] = true
				count(found, card, seesPII)
				// A bot reads chats that are no sources of their own. One that was forwarded to it by hand it does not read.
				if isSource[card.SourceID] && card.ForwardedFrom == "" {
					known[strings.ToLower("@"+card.Channel.Handle)], known[strings.ToLower(card.Channel.Name)] = true, true
				}
			}
		}
		if len(cards) < cardsAtOnce {
			break
		}
	}
	var ranked []ChannelSuggestion
	for key, suggestion := range found {
		if !known[key] {
			ranked = append(ranked, *suggestion)
		}
	}
	slices.SortFunc(ranked, func(a, b ChannelSuggestion) int {
		return cmp.Or(b.Cards+b.Taken-a.Cards-a.Taken, b.Mentions-a.Mentions, strings.Compare(a.Channel, b.Channel))
	})
	return ranked[:min(len(ranked), maxSuggestions)], nil
}

// known returns, in lower case, the handles and the titles of the sources, and the hidden suggestions; and the sources' ids.
func (s *Service) known(ctx context.Context, scope *postgres.Scope) (known, isSource map[string]bool, err error) {
	names, err := s.Hidden(ctx, scope)
	if err != nil {
		return nil, nil, err
	}
	known, isSource = map[string]bool{}, map[string]bool{}
	all, err := s.Sources.List(ctx, scope)
	for _, source := range all {
		chat, _, _ := strings.Cut(source.Address, "/") // a topic's forum
		names, isSource[source.ID] = append(names, chat, source.Name), true
	}
	for _, name := range names {
		known[strings.ToLower(name)] = true
	}
	return known, isSource, err
}

func count(found map[string]*ChannelSuggestion, card *kanban.Card, withMentions bool) {
	for channel, hadIt := range channelsOf(card) {
		if !hadIt && !withMentions {
			continue
		}
		key := strings.ToLower(channel)
		suggestion := found[key]
		if suggestion == nil {
			suggestion = &ChannelSuggestion{Channel: channel, Example: card.ID}
			found[key] = suggestion
		}
		if !hadIt {
			suggestion.Mentions++
			continue
		}
		if suggestion.Cards++; suggestion.Cards == 1 {
			suggestion.Example = card.ID
		}
		if card.Col == kanban.Taken {
			suggestion.Taken++
		}
	}
}

// channelsOf returns the other channels that a card points to, and whether each had its post or is only named.
func channelsOf(card *kanban.Card) map[string]bool {
	// What the parser took for a person to write to, now or before an edit, is no channel.
	people := []string{strings.ToLower(card.Author[strings.LastIndex(card.Author, " ")+1:])}
	for _, revision := range append(slices.Clip(card.History), kanban.Revision{Contacts: card.Contacts}) {
		for _, contact := range revision.Contacts {
			people = append(people, strings.ToLower(contact.Value))
		}
	}
	channels := map[string]bool{}
	for _, match := range references(card.SourceMsg) {
		name := strings.ToLower(match[3])
		handle, isPage, isPost := "@"+name, match[2] != "", match[1] == "" && match[4] != "" // not «@anna_hr/8926…»
		if isOwn := strings.EqualFold(name, card.Channel.Handle); isOwn || strings.HasSuffix(name, "bot") || slices.Contains(servicePaths, name) {
			continue
		}
		if isPage || isPost || !slices.Contains(people, handle) {
			channels[handle] = channels[handle] || isPost
		}
	}
	if origin := card.ForwardedFrom; strings.HasPrefix(origin, "@") {
		channels[strings.ToLower(origin)] = true
	} else if origin != "" && origin != card.Channel.Name {
		channels[origin] = true
	}
	return channels
}

// references tries the expression only on the few words that may match, since it is slow on whole posts.
func references(text string) (matches [][]string) {
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsAny(word, "@/") {
			matches = append(matches, reference.FindAllStringSubmatch(word, -1)...)
		}
	}
	return matches
}

// Hidden returns the channels that are never suggested.
func (*Service) Hidden(ctx context.Context, scope *postgres.Scope) ([]string, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]string, error) {
		return db.New(conn).SuggestionListHidden(ctx)
	})
}

// SetHidden stops a channel from being suggested, or lets it be again.
func (*Service) SetHidden(ctx context.Context, scope *postgres.Scope, channel string, hidden bool) error {
	if channel = strings.ToLower(channel); channel == "" || utf8.RuneCountInString(channel) > maxNameLength {
		return errBadChannel
	}
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		q := db.New(tx)
		if !hidden {
			return q.SuggestionShow(ctx, channel)
		}
		if all, err := q.SuggestionListHidden(ctx); err != nil {
			return err
		} else if len(all) >= maxHidden && !slices.Contains(all, channel) {
			return errTooManyHidden
		}
		return q.SuggestionHide(ctx, channel)
	})
}
