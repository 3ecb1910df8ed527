package main

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"sluice/cmd/sluice/harness"
)

var skewMetric = regexp.MustCompile(`(?m)^sluice_clock_skew_seconds\S* (\S+)$`)

// clock sets PostgreSQL's clock an hour behind the nodes', and then an hour ahead. It needs libfaketime.
func clock(l *lab) {
	library := must(filepath.Glob("/usr/lib/*/faketime/libfaketime.so.1"))
	if len(library) == 0 {
		fail("install libfaketime")
	}
	for _, ahead := range []float64{3600, -3600} {
		l.database, l.nodes = l.newCluster(fmt.Sprint("primary", ahead)), nil
		l.database.stop()
		l.database.env = harness.Settings{"LD_PRELOAD": library[0], "FAKETIME": fmt.Sprintf("%+.0f", -ahead), "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
		l.database.start()
		l.runFaults("", map[string]int{"kill": 1}, 3000)

		_, metrics, err := harness.Do(harness.Client, harness.NewRequest(l.ctx, http.MethodGet, l.nodes[0].URL+"/metrics", nil))
		check(err)
		skew := must(strconv.ParseFloat(string(skewMetric.FindSubmatch(metrics)[1]), 64))
		if note("the nodes are %.0f s ahead, and say %.2f", ahead, skew); math.Abs(skew-ahead) > 2 {
			fail("the metric is wrong")
		}
		for _, n := range l.nodes {
			n.Stop()
		}
	}
}

// stop shuts the server down cleanly.
func (c *cluster) stop() {
	check(c.postmaster.Cmd.Process.Signal(os.Interrupt))
	c.postmaster.Wait()
}
