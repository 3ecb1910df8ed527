package main

import (
	"net/http"

	"sluice/cmd/sluice/bench"
)

// limits compares sends under limits that are never reached with sends under none.
func limits(l *lab) {
	const highest = 1_000_000
	under := func(limits map[string]int64) func() float64 {
		return func() float64 {
			t := l.newTenant()
			l.server.NewQueue(t, "jobs")
			l.server.Admin(http.MethodPatch, "/tenants/"+t.ID, limits, nil)
			defer l.server.Admin(http.MethodDelete, "/tenants/"+t.ID, nil, nil)
			return l.load(bench.Options{Workload: bench.Send, Prepared: "jobs"}, t).Rate
		}
	}
	rates := l.medians(under(map[string]int64{}), under(map[string]int64{"max_bytes": 1 << 40, "max_rate": highest}))
	note("single sends with no limits", rates[0], "messages/s")
	l.atLeast("with max_bytes and max_rate, to that", rates[1]/rates[0], 0.97, "×")
}
