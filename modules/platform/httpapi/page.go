package httpapi

const maxPageSize = 500

// Paging is the part of a listing's input that picks a page.
type Paging struct {
	Offset int64 `query:"offset" doc:"How many items to skip."`
	Limit  int64 `query:"limit" default:"100" doc:"Clamped to 1–500."`
}

// Clamped returns the offset and the limit, each brought into its range.
func (p Paging) Clamped() (offset, limit int) {
	return int(min(max(p.Offset, 0), 1<<30)), int(min(max(p.Limit, 1), maxPageSize))
}

// Done is the body of an answer that has nothing else to say.
type Done struct {
	OK bool `json:"ok"`
}

// OK answers {"ok": true}, unless err is set.
func OK(err error) (*JSON[Done], error) { return Answer(Done{OK: true}), err }
