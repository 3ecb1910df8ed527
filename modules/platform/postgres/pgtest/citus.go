package pgtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// CitusVariable holds a superuser's URL of a Citus coordinator. With it, [NewDatabase] makes its databases on
// that cluster, where new tenants go to the workers. Every node must trust the role sluice, as it does the superuser.
const CitusVariable = "SLUICE_TEST_CITUS"

// citusURL is that of a database of the cluster. An empty user or database is the variable's.
func citusURL(user, database string) string {
	parsed, err := url.Parse(os.Getenv(CitusVariable))
	if err != nil {
		return os.Getenv(CitusVariable) // connecting explains it
	}
	if user != "" {
		parsed.User = url.User(user)
	}
	if database != "" {
		parsed.Path = database
	}
	parsed.RawQuery = cmp.Or(parsed.RawQuery, "sslmode=prefer") // tests add to it
	return parsed.String()
}

// WithTriggers wraps a CREATE TRIGGER so that Citus takes it too.
func WithTriggers(statement string) string {
	return `DO $do$ BEGIN SET LOCAL citus.enable_unsafe_triggers = on; ` + statement + `; END $do$`
}

// onServerOf returns target with the host and the port of another URL. Both have been connected to.
func onServerOf(other, target string) string {
	from, _ := url.Parse(other)
	to, _ := url.Parse(target)
	to.Host = from.Host
	return to.String()
}

// Home returns the URL of the database that stores a tenant's rows: on Citus a worker's, and else the given one.
func Home(tb testing.TB, databaseURL, schema string) string {
	tb.Helper()
	conn, err := pgx.Connect(tb.Context(), databaseURL)
	require.NoError(tb, err)
	defer conn.Close(tb.Context())
	if conn.PgConn().Exec(tb.Context(), "SHOW citus.version").Close() != nil {
		return databaseURL
	}
	home, _ := url.Parse(databaseURL)                             // it has connected
	home.RawQuery += "&citus.show_shards_for_app_name_prefixes=*" // else its catalogs hide them
	require.NoError(tb, conn.QueryRow(tb.Context(), `SELECT nodename || ':' || nodeport FROM citus_shards WHERE table_name = ($1 || '."Queues"')::regclass`, schema).Scan(&home.Host))
	return home.String()
}

// onEveryNode runs statements that Citus does not pass on by itself.
func onEveryNode(statements ...string) (err error) {
	for _, statement := range statements {
		err = errors.Join(err, execute(citusURL("", ""), statement), execute(citusURL("", ""),
			`SELECT CASE WHEN NOT success THEN result::int END FROM run_command_on_workers($1)`, statement)) // the cast's error quotes the worker's
	}
	return err
}

// createCitusTemplate makes a database with the cluster's workers, under a name that no other test binary has.
func createCitusTemplate(name string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, citusURL("", ""))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, _ = conn.Exec(ctx, "CREATE ROLE "+role+" LOGIN") // it may exist, and if not, the next statement says so
	if err := onEveryNode("CREATE DATABASE " + name + " OWNER " + role); err != nil {
		return err
	}

	rows, _ := conn.Query(ctx, `SELECT nodename, nodeport, groupid = 0 FROM pg_dist_node WHERE isactive AND noderole = 'primary' ORDER BY groupid`)
	nodes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Host          string
		Port          int32
		IsCoordinator bool
	}])
	if err != nil {
		return err
	} else if len(nodes) < 2 || !nodes[0].IsCoordinator {
		return errors.New(CitusVariable + " must lead to a coordinator that has its own host set, and workers")
	}
	for _, node := range nodes {
		own, _ := url.Parse(citusURL("", name)) // it has connected
		join := `SELECT citus_set_coordinator_host($1, $2)`
		if !node.IsCoordinator {
			own.Host, join = fmt.Sprint(node.Host, ":", node.Port), `SELECT citus_add_node($1, $2)`
		}
		if err := cmp.Or(execute(own.String(), "CREATE EXTENSION citus"), execute(citusURL("", name), join, node.Host, node.Port)); err != nil {
			return err
		}
	}
	if err := migrate(citusURL(role, name)); err != nil {
		return err
	}
	// A database with a session cannot be copied, and Citus keeps a daemon in each.
	return onEveryNode("ALTER DATABASE "+name+" ALLOW_CONNECTIONS false",
		"SELECT count(pg_terminate_backend(pid, 10000)) FROM pg_stat_activity WHERE datname = '"+name+"'")
}
