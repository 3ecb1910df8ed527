package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"sluice/cmd/sluice/bench"
	"sluice/cmd/sluice/harness"
)

// job does some work for tenants that each have the queue jobs. It calls start once it is warm, and returns how much it did after that.
type job func(l *lab, tenants []tenant, start func()) float64

// citus takes the processor time that a request costs on one PostgreSQL, and on a coordinator and its workers.
func citus(l *lab) {
	if l.citus == "" {
		fmt.Println("  not run: it needs -citus")
		return
	}
	coordinator, workers := l.citusPostmasters()
	cluster := *l
	cluster.machine = l.machine.With(harness.Settings{"DATABASE_URL": l.citus, "SLUICE_MASTER_KEY": harness.NewMasterKey()})
	cluster.serve()
	defer cluster.server.Stop()

	compare := func(what string, tenants int, work job) {
		fmt.Println(" ", what)
		note("  on one PostgreSQL", l.serverCosts(tenants, work, []int{l.machine.Postmaster()})[0], "µs")
		costs := cluster.serverCosts(tenants, work, coordinator, workers)
		note("  on the coordinator", costs[0], "µs")
		note("  on a worker", costs[1], "µs")
	}
	for _, tenants := range []int{1, 32} {
		for _, workload := range []bench.Workload{bench.Send, bench.Loop} {
			compare(fmt.Sprintf("a request of the load %s, tenants: %d", workload, tenants), tenants, func(l *lab, tenants []tenant, start func()) float64 {
				result := l.load(bench.Options{Workload: workload, Prepared: "jobs", OnStart: start}, tenants...)
				return float64(result.Send.Requests + result.Receive.Requests + result.Delete.Requests)
			})
		}
	}
	compare("a post, from ingest to card", 1, func(l *lab, _ []tenant, start func()) float64 {
		const posts = 2000
		t := l.newTenant()
		start()
		l.process(t, posts)
		return posts
	})
}

// serverCosts returns, for each group of postmasters, the median of the microseconds that their servers spend on a unit of work.
func (l *lab) serverCosts(count int, work job, groups ...[]int) []float64 {
	tenants := make([]tenant, count)
	for i := range tenants {
		tenants[i] = l.newTenant()
		l.server.NewQueue(tenants[i], "jobs")
		defer l.server.Admin(http.MethodDelete, "/tenants/"+tenants[i].ID, nil, nil)
	}
	samples, before := make([][]float64, len(groups)), make([]int, len(groups))
	for range l.rounds {
		done := work(l, tenants, func() {
			for i, group := range groups {
				before[i] = cpuTicks(withChildren(group...))
			}
		})
		for i, group := range groups {
			samples[i] = append(samples[i], float64(cpuTicks(withChildren(group...))-before[i])*1e6/clockTicks/done)
		}
	}
	costs := make([]float64, len(groups))
	for i := range costs {
		costs[i] = median(samples[i])
	}
	return costs
}

// citusPostmasters finds the cluster's servers among this machine's processes.
func (l *lab) citusPostmasters() (coordinator, workers []int) {
	conn := must(pgx.Connect(l.ctx, l.citus))
	defer conn.Close(l.ctx)
	rows, _ := conn.Query(l.ctx, `SELECT nodename || ':' || nodeport FROM pg_dist_node WHERE groupid <> 0`)
	for _, addr := range must(pgx.CollectRows(rows, pgx.RowTo[string])) {
		worker := must(url.Parse(l.citus))
		worker.Host = addr
		workers = append(workers, l.postmasterAt(worker.String()))
	}
	return []int{l.postmasterAt(l.citus)}, workers
}

func (l *lab) postmasterAt(url string) int {
	conn := must(pgx.Connect(l.ctx, url))
	defer conn.Close(l.ctx)
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", conn.PgConn().PID())))), "PPid:")
	return must(strconv.Atoi(strings.Fields(rest)[0]))
}
