package transfer

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// maxRecord is several times the largest message with every character escaped.
const maxRecord = 32 << 20

var errLongRecord = errors.New("a record is over 32 MiB")

// file reads an export's members one after another, and holds one batch of records at most.
type file struct {
	body    io.Reader
	left    int // of the bytes that one record may take
	decoder *jsontext.Decoder
	// name is that of the member whose value comes next, and "" after the last.
	name string
	// sums has the checksum of each member that has been read.
	sums map[string]string
	sum  *checksum
}

func openFile(body io.Reader) (*file, error) {
	f := &file{body: body, sums: map[string]string{}, sum: newChecksum()}
	f.decoder = jsontext.NewDecoder(f, jsontext.AllowDuplicateNames(true)) // remembering names would take memory without bound
	if first, err := f.token(); err != nil || first.Kind() != '{' {
		return nil, Invalid("The file is not a tenant's export, which is a JSON object.")
	}
	return f, f.next()
}

func (f *file) Read(buffer []byte) (int, error) {
	if f.left < 0 {
		return 0, errLongRecord
	}
	n, err := f.body.Read(buffer)
	f.left -= n
	return n, err
}

func (f *file) token() (jsontext.Token, error) {
	f.left = maxRecord
	token, err := f.decoder.ReadToken()
	if err == nil {
		f.sum.addToken(token)
	}
	return token, f.explain(err)
}

func (f *file) value() (json.RawMessage, error) {
	f.left = maxRecord
	value, err := f.decoder.ReadValue()
	f.sum.addValue(value)
	return json.RawMessage(value.Clone()), f.explain(err)
}

func (f *file) explain(err error) error {
	switch syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return Invalid("The file is cut short.")
	case errors.Is(err, errLongRecord):
		return Invalid("The file was altered: %s.", errLongRecord)
	case isSyntax:
		return Invalid("The file is damaged: it is not JSON at byte %d.", syntax.ByteOffset)
	}
	return errUnread.Because(err)
}

// next moves to the next member. Nothing may follow the last.
func (f *file) next() error {
	f.sums[f.name] = f.sum.finish()
	token, err := f.token()
	if f.sum.finish(); err != nil { // a name is no part of its value
		return err
	}
	if f.name = token.String(); token.Kind() == '"' && f.name != "" {
		return nil
	}
	f.name = ""
	if _, err := f.decoder.ReadToken(); err != io.EOF { //nolint:errorlint // a cut value wraps it
		return Invalid("The file was altered: something follows its end.")
	}
	return nil
}

func (f *file) atList() bool { return f.name != "" && f.decoder.PeekKind() == '[' }

// member reads the current member's value, and moves on.
func (f *file) member(into any) error {
	value, err := f.value()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(value, into); err != nil {
		return Invalid("The file was altered: %.80s: %.300s.", f.name, err)
	}
	return f.next()
}

// list hands the current member's records to use in batches, or passes over them if that is nil, and moves on.
func (f *file) list(use func([]json.RawMessage) error) (count int64, err error) {
	if _, err := f.token(); err != nil {
		return 0, err
	}
	var (
		batch []json.RawMessage
		size  int
	)
	for ; f.decoder.PeekKind() != ']' && err == nil; count++ {
		if use == nil {
			err = f.skip()
			continue
		}
		var record json.RawMessage
		record, err = f.value()
		if batch, size = append(batch, record), size+len(record); err == nil && (len(batch) == batchRows || size >= batchBytes) {
			err, batch, size = use(batch), nil, 0
		}
	}
	if err == nil && len(batch) > 0 {
		err = use(batch)
	}
	if err == nil {
		_, err = f.token()
	}
	if err != nil {
		return 0, err
	}
	return count, f.next()
}

// verify compares the members that have been read with the checksums that the file gives for them.
func (f *file) verify(given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if f.sums[name] != given[name] {
			return Invalid(`The file was altered or damaged: %.80q does not match its checksum. If you edited it on purpose, remove %q.`, name, checksums)
		}
	}
	return nil
}

// skip passes over a value of any size.
func (f *file) skip() error {
	for depth := f.decoder.StackDepth(); ; {
		if _, err := f.token(); err != nil || f.decoder.StackDepth() <= depth {
			return err
		}
	}
}
