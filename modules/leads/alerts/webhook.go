package alerts

import (
	"sluice/modules/platform/notify"

	"sluice/modules/leads/kanban"
)

type eventData struct {
	AlertID string        `json:"alertId"`
	Col     string        `json:"col"`
	Card    *kanban.Card  `json:"card,omitempty"`
	Cards   []kanban.Card `json:"cards,omitempty"`
}

func eventOf(alert stored, m message) notify.Event {
	data := eventData{AlertID: alert.Id, Col: alert.Col}
	if m.digest {
		data.Cards = m.cards
		return notify.Event{Type: "cards.digest", Timestamp: m.at.UTC(), Data: data}
	}
	if data.Card = &m.cards[0]; m.reminder {
		return notify.Event{Type: "card.reminder", Timestamp: m.at.UTC(), Data: data}
	}
	return notify.Event{Type: "card.created", Timestamp: m.at.UTC(), Data: data}
}
