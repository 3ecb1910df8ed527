package backup

import (
	"bytes"
	"crypto/sha256"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func check(content []byte) error {
	var f File
	if err := f.readTrailer(bytes.NewReader(content), int64(len(content))); err != nil {
		return err
	}
	return f.Verify(io.Discard)
}

func TestEveryCutAndEveryChangedByteIsFound(t *testing.T) {
	file := bytes.NewBufferString(archiveMagic + " and the rest of an archive")
	sum := sha256.Sum256(file.Bytes())
	require.NoError(t, Manifest{Tenants: 2, SHA256: sum[:]}.writeTrailer(file))
	whole := file.Bytes()
	require.NoError(t, check(whole))

	for i := range whole {
		assert.ErrorIs(t, check(whole[:i]), errCut, i)
		changed, want := slices.Clone(whole), errAltered
		if changed[i] ^= 0x10; i >= len(whole)-len(magic) {
			want = errCut
		}
		assert.ErrorIs(t, check(changed), want, i)
		assert.Error(t, check(slices.Delete(slices.Clone(whole), i, i+1)), i)
	}
	assert.ErrorIs(t, check(append(slices.Clone(whole), 0)), errCut)
	assert.ErrorIs(t, check([]byte(`{"tenant":{}}`)), errNoBackup)
}
