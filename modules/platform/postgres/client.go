package postgres

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// ClientCommand prepares one of PostgreSQL's own clients, such as psql, for a connection string of Sluice's.
func ClientCommand(ctx context.Context, program, connection, searchPath string, args ...string) (*exec.Cmd, error) {
	argument, env, err := psqlConnection(connection, searchPath)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, append([]string{"--dbname", argument}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	return cmd, nil
}

// libpqParameter matches what psql should get from a connection string. The rest
// is pgx's own, a session setting, or travels in the environment.
var libpqParameter = regexp.MustCompile(`^(host|hostaddr|port|dbname|user|passfile|service|connect_timeout|target_session_attrs|` +
	`channel_binding|krbsrvname|sslmode|sslcert|sslkey|sslrootcert|sslsni|sslnegotiation)(\s*=|$)`)

// keywordValue matches one pair of a connection string that is not a URL.
var keywordValue = regexp.MustCompile(`\w+\s*=\s*('(\\.|[^'\\])*'|(\\.|[^\s\\])*)`)

// psqlConnection splits a connection string into an argument, which any user of
// the machine can read, and environment variables, which hold the password.
func psqlConnection(connection, searchPath string) (argument string, env []string, err error) {
	parsed, err := pgconn.ParseConfig(connection)
	if err != nil {
		return "", nil, err
	}
	env = []string{"PGOPTIONS=" + strings.TrimSpace(parsed.RuntimeParams["options"]+" -c search_path="+searchPath)}
	if parsed.Password != "" {
		env = append(env, "PGPASSWORD="+parsed.Password)
	}
	foreign := func(pair string) bool { return !libpqParameter.MatchString(pair) }

	if !strings.HasPrefix(connection, "postgres://") && !strings.HasPrefix(connection, "postgresql://") {
		return strings.Join(slices.DeleteFunc(keywordValue.FindAllString(connection, -1), foreign), " "), env, nil
	}
	address, query, _ := strings.Cut(connection, "?")
	scheme, rest, _ := strings.Cut(address, "://")
	authority, database, _ := strings.Cut(rest, "/")
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		authority = url.User(parsed.User).String() + authority[at:]
	}
	argument = scheme + "://" + authority + "/" + database
	if pairs := slices.DeleteFunc(strings.Split(query, "&"), foreign); len(pairs) > 0 {
		argument += "?" + strings.Join(pairs, "&")
	}
	return argument, env, nil
}
