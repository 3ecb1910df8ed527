package sqs

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sluice/modules/platform/fault"
)

const (
	maxEntries       = 10
	maxEntryIDLength = 80
)

var errTooManyEntries = fault.New(fault.Invalid, codeTooManyEntries, "A batch may have at most %d entries.", maxEntries)

// entryID is embedded by each entry of a batch, and of its answer.
type entryID struct {
	ID string `json:"Id" xml:"Id"`
}

func (e entryID) id() string { return e.ID }

// entries is the list in a batch request. Decoding stops at the first entry too many.
type entries[T interface{ id() string }] []T

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (e *entries[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*e = make(entries[T], 0, maxEntries)
	return eachItem(decoder, '[', ']', func() error {
		if len(*e) == maxEntries {
			return errTooManyEntries
		}
		return json.UnmarshalDecode(decoder, extend((*[]T)(e)))
	})
}

func (e *entries[T]) decodeItems(items []form) error {
	if len(items) > maxEntries {
		return errTooManyEntries
	}
	return (*list[T])(e).decodeItems(items)
}

// check finds the faults that fail a batch as a whole.
func (e *entries[T]) check() error {
	if len(*e) == 0 {
		return fault.New(fault.Invalid, codeEmptyBatch, "A batch must have at least one entry.")
	}
	var ids [maxEntries]string
	for i, entry := range *e {
		ids[i] = entry.id()
		if !validEntryID(ids[i]) {
			return fault.New(fault.Invalid, codeInvalidEntryID,
				"The entry id %.100q is invalid: it must be 1 to %d letters, digits, hyphens or underscores.", ids[i], maxEntryIDLength)
		}
		for _, earlier := range ids[:i] {
			if earlier == ids[i] {
				return fault.New(fault.Invalid, codeRepeatedEntryID, "The entry id %s is repeated.", earlier)
			}
		}
	}
	return nil
}

func validEntryID(id string) bool {
	return id != "" && len(id) <= maxEntryIDLength && !strings.ContainsFunc(id, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '-' && c != '_'
	})
}

type failedEntry struct {
	entryID

	SenderFault bool
	Code        string
	Message     string
}

func (c *call) failedEntry(ctx context.Context, id entryID, err error) failedEntry {
	told := c.handler.explain(ctx, c.action, err)
	return failedEntry{entryID: id, SenderFault: told.senderFault(), Code: told.code, Message: told.message}
}

// partition sorts the entries by their outcomes, and counts those that succeeded.
func (e *entries[T]) partition(ctx context.Context, c *call, outcomes []error) ([]entryID, []failedEntry) {
	successful := make([]entryID, 0, len(outcomes))
	var failed []failedEntry
	for i, err := range outcomes {
		if id := (entryID{(*e)[i].id()}); err != nil {
			failed = append(failed, c.failedEntry(ctx, id, err))
		} else {
			successful = append(successful, id)
		}
	}
	c.messages = len(successful)
	return successful, failed
}

// single makes the outcome of a batch of one the outcome of the call.
func (c *call) single(outcomes []error, err error) error {
	if err != nil {
		return err
	}
	if outcomes[0] == nil {
		c.messages = 1
	}
	return outcomes[0]
}
