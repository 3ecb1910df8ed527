package postgres

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPsqlConnectionKeepsThePasswordOutOfArguments(t *testing.T) {
	t.Parallel()
	for connection, want := range map[string]string{
		"postgres://app:p%40ss%20word@db:5433/queues?sslmode=disable&pool_max_conns=9":   "postgres://app@db:5433/queues?sslmode=disable",
		"postgresql://a,b/queues?user=app&password=p%40ss%20word":                        "postgresql://a,b/queues?user=app",
		"host=db password='p@ss word' dbname = 'my queues' default_query_exec_mode=exec": "host=db dbname = 'my queues'",
	} {
		argument, env, err := psqlConnection(connection, "tenant_1,control")
		require.NoError(t, err)
		assert.Equal(t, want, argument)
		require.Len(t, env, 2)
		assert.Contains(t, env[0], "-c search_path=tenant_1,control")
		assert.Equal(t, "PGPASSWORD=p@ss word", env[1])
	}
}
