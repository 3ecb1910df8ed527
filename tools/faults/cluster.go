package main

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"time"

	"sluice/cmd/sluice/harness"

	"github.com/jackc/pgx/v5"

	"sluice/modules/platform/postgres/embedded"
)

// cluster is a PostgreSQL with its default durability.
type cluster struct {
	lab        *lab
	addr, dir  string
	postmaster *harness.Process
	env        harness.Settings
}

func databaseURL(role, addr string) string {
	return "postgres://" + role + "@" + addr + "/sluice?sslmode=disable"
}

func (l *lab) emptyCluster(name string) *cluster {
	c := &cluster{lab: l, addr: l.freeAddr(), dir: l.path(name)}
	check(os.MkdirAll(filepath.Dir(c.dir), 0o755)) //nolint:gosec // for PostgreSQL's user
	check(os.Mkdir(c.dir, 0o700))
	if owner := unprivileged(); owner != nil {
		check(os.Chown(c.dir, int(owner.Uid), int(owner.Gid)))
	}
	return c
}

// newCluster starts a cluster in which an ordinary role owns an empty database.
func (l *lab) newCluster(name string) *cluster {
	c := l.emptyCluster(name)
	c.run("initdb", "-D", c.dir, "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync").Succeed()
	c.launch()
	var conn *pgx.Conn
	l.await("PostgreSQL", func() bool {
		conn, _ = pgx.Connect(l.ctx, "postgres://postgres@"+c.addr+"/postgres?sslmode=disable") // refused until it is up
		return conn != nil
	})
	defer conn.Close(l.ctx)
	must(conn.Exec(l.ctx, "CREATE ROLE sluice LOGIN"))
	must(conn.Exec(l.ctx, "CREATE DATABASE sluice OWNER sluice"))
	return c
}

func (c *cluster) run(program string, args ...string) *harness.Process {
	psql := must(filepath.EvalSymlinks(must(embedded.FindPsql(c.lab.ctx, os.Getenv("SLUICE_POSTGRES_BIN")))))
	return c.lab.launch(c.lab.machine.With(c.env).Command(filepath.Join(filepath.Dir(psql), program), args...), unprivileged())
}

func (c *cluster) launch() {
	host, port, _ := net.SplitHostPort(c.addr)
	// Shared memory that lives in the folder goes with it, whereas a killed server would leave /dev/shm littered.
	c.postmaster = c.run("postgres", "-D", c.dir, "-h", host, "-p", port, "-k", "", "-c", "dynamic_shared_memory_type=mmap")
	c.lab.Cleanup(c.kill)
}

// kill crashes the server, unless it has stopped.
func (c *cluster) kill() {
	if c.postmaster.Alive() {
		harness.KillTree(c.lab, c.postmaster.Cmd.Process.Pid)
		c.postmaster.Wait()
	}
}

// start returns when the server has recovered and takes connections. It refuses
// to start while a killed backend is still on its way out, so it gets more tries.
func (c *cluster) start() {
	c.lab.await("PostgreSQL", func() bool {
		if c.postmaster == nil || !c.postmaster.Alive() {
			c.launch()
		}
		return c.try("SELECT 1", nil) == nil
	})
}

// try runs SQL as the superuser, past the proxies, and scans one value unless into is nil.
func (c *cluster) try(sql string, into any) error {
	return c.connected(func(ctx context.Context, conn *pgx.Conn) error {
		if into != nil {
			return conn.QueryRow(ctx, sql).Scan(into)
		}
		_, err := conn.Exec(ctx, sql)
		return err
	})
}

func (c *cluster) connected(fn func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(c.lab.ctx, time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, databaseURL("postgres", c.addr))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return fn(ctx, conn)
}

func (c *cluster) exec(sql string) { check(c.try(sql, nil)) }

func (c *cluster) count(sql string) (n int) {
	check(c.try(sql, &n))
	return n
}
