// Measure runs the loads behind docs/internals/performance.md, each against a new Sluice
// with its embedded PostgreSQL, and prints every figure beside its target. It
// reads /proc, so it needs Linux.
//
//	go run -C tools ./measure -sluice ../bin/sluice [scenario...]
package main

import (
	"flag"
	"fmt"
	"os"
	"time"

	"sluice/cmd/sluice/harness"
)

var scenarios = map[string]func(*lab){
	"throughput": throughput, "wake": wake, "backlog": backlog, "parked": parked,
	"once": once, "peers": peers, "endurance": endurance, "export": export,
	"fifo": fifo, "tenants": tenants, "pump": pump, "cards": cards, "fit": fitOrder,
	"crowd": crowd, "flood": flood, "fair": fair, "snapshot": snapshot, "memory": memory, "previous": previous,
	"judgement": judgement, "reposts": reposts, "import": bigImport, "topics": topics, "push": push,
	"limits": limits, "transfer": transfer, "citus": citus,
}

// missed counts the figures that fell short of their targets.
var missed int

func main() {
	var settings settings
	flag.StringVar(&settings.binary, "sluice", "../bin/sluice", "the `binary` to measure")
	flag.DurationVar(&settings.duration, "duration", 5*time.Second, "the length of one load")
	flag.IntVar(&settings.rounds, "rounds", 3, "how often the sides of a comparison take turns; the median counts")
	flag.StringVar(&settings.goaws, "goaws", "", "for peers: the `URL` of a running goaws")
	flag.StringVar(&settings.previous, "previous", "", "for previous: the `binary` to compare with")
	flag.StringVar(&settings.elasticMQ, "elasticmq", "", "for peers: the `URL` of a running ElasticMQ")
	flag.StringVar(&settings.smoothMQ, "smoothmq", "", "for peers: the `URL` of a running SmoothMQ that has its default key")
	flag.StringVar(&settings.pgmq, "pgmq", "", "for peers and crowd: the path of pgmq's pgmq.sql `file`")
	flag.StringVar(&settings.citus, "citus", "", "for citus: the `URL` of an empty database on a coordinator that runs on this machine, as its workers do")
	harness.Main(scenarios, func(run *harness.Run) *lab { return newLab(run, settings) })
	if missed > 0 {
		fmt.Fprintln(os.Stderr, "some targets were missed")
		os.Exit(1)
	}
}
