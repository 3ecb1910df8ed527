package secrets

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestKeyring(t *testing.T) {
	t.Parallel()
	control, master := pgtest.Open(t).Control(), bytes.Repeat([]byte{1}, KeySize)
	here, err := Load(t.Context(), control, MasterKeys{Current: master})
	require.NoError(t, err)
	there, err := Load(t.Context(), control, MasterKeys{Current: master})
	require.NoError(t, err)
	secret, place := []byte("a secret"), []byte("row 1")
	sealed := here.Seal(secret, place)

	opened, err := there.Open(sealed, place)
	require.NoError(t, err)
	assert.Equal(t, secret, opened)
	assert.NotContains(t, string(sealed), string(secret))
	assert.NotEqual(t, sealed, here.Seal(secret, place))
	assert.NotEqual(t, sealed, there.Seal(secret, place), "nodes count their nonces under different subkeys")

	_, err = here.Open(sealed, []byte("row 2"))
	require.ErrorIs(t, err, ErrUnreadable)
	for i := range sealed {
		damaged := bytes.Clone(sealed)
		damaged[i] ^= 1
		_, err = here.Open(damaged, place)
		require.ErrorIs(t, err, ErrUnreadable, "byte %d changed", i)
		_, err = here.Open(sealed[:i], place)
		require.ErrorIs(t, err, ErrUnreadable, "cut at %d", i)
	}

	assert.Equal(t, here.Derive("sessions"), there.Derive("sessions"))
	assert.NotEqual(t, here.Derive("sessions"), here.Derive("receipts"))

	_, err = Load(t.Context(), control, MasterKeys{Current: bytes.Repeat([]byte{2}, KeySize)})
	require.ErrorIs(t, err, ErrWrongMasterKey)
	_, err = Load(t.Context(), control, MasterKeys{Current: master[1:]})
	require.ErrorContains(t, err, "31 bytes")
}
