// Faults runs two nodes of a built Sluice on a PostgreSQL of its own, breaks them
// while clients work, records what every client saw, and checks that history
// against the rules in docs/internals/faults.md. It needs Linux.
//
//	go run -C tools ./faults -sluice ../bin/sluice [scenario...]
package main

import (
	"flag"
	"os"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"sluice/cmd/sluice/harness"
)

var scenarios = map[string]func(*lab){
	"short": short, "full": full, "plants": plants,
	"standby": standby, "pgbouncer": pgbouncer, "disk": disk, "migrate": migrate, "limits": limits,
	"clock": clock, "embedded-disk": embeddedDisk, "major": major,
}

func main() {
	var settings settings
	flag.StringVar(&settings.binary, "sluice", "../bin/sluice", "the `binary` to test")
	flag.Uint64Var(&settings.seed, "seed", 1, "chooses the faults, their order and the clients' calls")
	flag.IntVar(&settings.port, "port", 19600, "the first loopback `port` to try")
	flag.DurationVar(&settings.resumeLimit, "resume", 5*time.Second, "how soon service must resume after PostgreSQL's return")
	if slices.Contains(os.Args, "citus") { // only when named, since it needs a PostgreSQL that has the extension
		scenarios["citus"] = citus
	}
	flag.StringVar(&settings.newer, "newer", "", "for major: the bin `folder` of a newer PostgreSQL than the one that Sluice finds")
	zerolog.SetGlobalLevel(zerolog.Disabled) // toxiproxy's
	harness.Main(scenarios, func(run *harness.Run) *lab { return newLab(run, settings) })
}
