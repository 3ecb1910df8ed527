package api

import (
	"context"
	"slices"

	"sluice/modules/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/queue"
	"sluice/modules/schemas/format"
)

// shown returns a message's body as the caller may see it. The marks are those of
// the queue's subject, and of the one that checked the message wherever it was sent.
func (h handlers) shown(ctx context.Context, traits queue.Traits, message queue.Message, mask func([]byte, []*format.Schema) []byte) ([]byte, error) {
	body := []byte(message.Body)
	if identity.SeesPII(ctx) {
		return body, nil
	}
	var marks []*format.Schema
	for _, subject := range slices.Compact([]string{traits.Tags[queue.TagSchema], message.Lineage.Values()[queue.TagSchema]}) {
		if subject == "" {
			continue
		}
		more, err := h.schemas(ctx).Marks(ctx, subject)
		if fault.Is(err, fault.NotFound) { // nothing says any more what is personal
			return []byte(`"` + format.Masked + `"`), nil
		} else if err != nil {
			return nil, err
		}
		marks = append(marks, more...)
	}
	return mask(body, marks), nil
}
