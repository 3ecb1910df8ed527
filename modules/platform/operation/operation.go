// Package operation makes a call take effect once, however often it is repeated.
//
// The call's id and its encrypted answer are inserted in the transaction of its
// effect, so a repeat either finds the answer or collides with it and is rolled
// back. [Do] does this around any service. [Once] is for the queue's lanes,
// where many calls share a transaction and bring their own [Record]. [Hold] is
// for work that spans many transactions or calls an outside service.
package operation

import (
	"context"
	"crypto/sha256"
	"encoding/binary"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"sluice/modules/platform/fault"
)

// CodeConflict is the code of [ErrConflict].
const CodeConflict = "OperationIdConflict"

// ReplayedHeader marks an answer that was stored by an earlier call.
const ReplayedHeader = "X-Operation-Replayed"

// ErrConflict refuses an id that another request has used.
var ErrConflict = fault.New(fault.Conflict, CodeConflict, "This operation id was already used for a different request.")

// Operation is a call that its client may repeat.
type Operation struct {
	// Replayed says, once the call has returned, that it changed nothing and got an earlier answer.
	Replayed bool

	key    key
	digest [sha256.Size]byte
}

type key struct{ tenant, id uuid.UUID }

// New describes a call by its body and whatever else tells it from other
// requests. In a JSON body, spacing and the order of keys do not count: SDKs
// write maps in random order. New may change body.
func New(tenant, id uuid.UUID, body []byte, about ...string) *Operation {
	canonical := jsontext.Value(body)
	_ = canonical.Format(jsontext.ReorderRawObjects(true)) // any other body stays as it is

	hash := sha256.New()
	for _, part := range about {
		hash.Write(append(binary.AppendUvarint(nil, uint64(len(part))), part...))
	}
	hash.Write(canonical)
	op := &Operation{key: key{tenant, id}}
	hash.Sum(op.digest[:0])
	return op
}

type contextKey struct{}

// With returns a context whose call is op, for [Once].
func With(ctx context.Context, op *Operation) context.Context {
	return context.WithValue(ctx, contextKey{}, op)
}

// From returns the context's operation, or nil.
func From(ctx context.Context) *Operation {
	op, _ := ctx.Value(contextKey{}).(*Operation)
	return op
}

// Replayed reports whether the context's call got an earlier answer.
func Replayed(ctx context.Context) bool {
	op := From(ctx)
	return op != nil && op.Replayed
}
