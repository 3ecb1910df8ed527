package postgres_test

import (
	"bytes"
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/pgtest"
)

func TestByteArraysArriveAsGiven(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	pooled, err := postgres.Open(t.Context(), postgres.Config{URL: url, DirectURL: url + "&application_name=direct"})
	require.NoError(t, err)
	defer pooled.Close()

	for mode, db := range map[string]*postgres.DB{"prepared": pgtest.OpenURL(t, url), "behind a pooler": pooled} {
		scope := pgtest.NewScope(t, db)
		for _, given := range [][][]byte{nil, {}, {nil, {}, []byte(`NULL`), []byte("\x00\xff\"\\,{}")}, {bytes.Repeat([]byte{7}, 1<<16), {1}}} {
			var before, after string
			var arrived [][]byte
			require.NoError(t, scope.ReadIndexed(t.Context(), func(ctx context.Context, conn postgres.Conn) error {
				return conn.QueryRow(ctx, `SELECT $1::text, $2::bytea[], $3::text`, "before", given, "after").Scan(&before, &arrived, &after)
			}), mode)
			require.Equal(t, []any{"before", given, "after"}, []any{before, arrived, after}, mode)
		}
	}
}
