package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

// presizeByteArrays makes pgx reserve room for a whole bytea[] argument before it encodes one.
// Left alone, it starts from 256 bytes and regrows the buffer a quarter at a time, copying a batch of bodies several times over.
func presizeByteArrays(types *pgtype.Map) {
	standard, _ := types.TypeForOID(pgtype.ByteaArrayOID)
	types.RegisterType(&pgtype.Type{Name: standard.Name, OID: standard.OID, Codec: presizingCodec{standard.Codec}})
}

type presizingCodec struct{ pgtype.Codec }

func (c presizingCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, ok := value.([][]byte); ok {
		return presizingPlan{c.Codec.PlanEncode(types, oid, format, pgtype.FlatArray[[]byte]{})}
	}
	return c.Codec.PlanEncode(types, oid, format, value)
}

type presizingPlan struct{ flat pgtype.EncodePlan }

func (p presizingPlan) Encode(value any, buf []byte) ([]byte, error) {
	const elementOverhead = 16 // its length, and its share of the header and of later arguments
	elements, _ := value.([][]byte)
	size := 0
	for _, element := range elements {
		size += len(element) + elementOverhead
	}
	return p.flat.Encode(pgtype.FlatArray[[]byte](elements), slices.Grow(buf, size))
}
