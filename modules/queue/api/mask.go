package api

import (
	"bytes"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"

	"sluice/modules/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/queue"
	"sluice/modules/schemas/format"
	"sluice/modules/textparse"
)

const (
	tagPipeline = "sluice:pipeline"
	// cardKey tells a card wherever it has moved to.
	cardKey = `"sourceMsg":`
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
	if body = mask(body, marks); traits.Tags[tagPipeline] != "" || strings.Contains(message.Body, cardKey) {
		body = maskContacts(body)
	}
	return body, nil
}

// maskContacts is for a post or a card, as plain text or as JSON.
func maskContacts(body []byte) []byte {
	var document any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if !json.Valid(body) || decoder.Decode(&document) != nil {
		text := string(body)
		textparse.MaskContacts(nil, &text)
		return []byte(text)
	}
	var texts []*string
	document = collectTexts(document, &texts)
	textparse.MaskContacts(nil, texts...)
	masked, _ := json.Marshal(document) // it came from JSON
	return masked
}

// collectTexts replaces each string with a pointer to it, which it adds to texts.
func collectTexts(value any, texts *[]*string) any {
	switch value := value.(type) {
	case string:
		*texts = append(*texts, &value)
		return &value
	case []any:
		for i := range value {
			value[i] = collectTexts(value[i], texts)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if key == "author" && value[key] != "" {
				value[key] = textparse.Masked
			}
			value[key] = collectTexts(value[key], texts)
		}
	}
	return value
}

// checkRetag refuses a change of tags that would show personal data to a caller who may not see it.
func (h handlers) checkRetag(ctx context.Context, name string, keys iter.Seq[string]) error {
	if identity.SeesPII(ctx) {
		return nil
	}
	traits, err := h.Queues.Traits(ctx, tenantOf(ctx), name)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	for key := range keys {
		if key == tagPipeline || (key == queue.TagSchema && traits.Tags[key] != "") {
			return identity.NeedPII(ctx)
		}
	}
	return nil
}

// checkDestination keeps such a caller from moving messages into the pipeline, where no schema masks them.
func (h handlers) checkDestination(ctx context.Context, name string) error {
	if identity.SeesPII(ctx) {
		return nil
	}
	traits, err := h.Queues.Traits(ctx, tenantOf(ctx), name)
	switch {
	case traits.Tags[tagPipeline] != "":
		return identity.NeedPII(ctx)
	case fault.Is(err, fault.NotFound):
		return nil
	}
	return err
}

// checkDeadLetters is checkDestination for the queue that a redrive policy names.
func (h handlers) checkDeadLetters(ctx context.Context, attributes map[string]string) error {
	return h.checkDestination(ctx, queue.DeadLetterName(attributes))
}
