package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"sluice/cmd/sluice/bench"
	"sluice/cmd/sluice/harness"
)

type settings struct {
	binary   string
	duration time.Duration
	rounds   int

	previous, goaws, elasticMQ, smoothMQ, pgmq, citus string
}

type tenant = harness.Tenant

// lab is one scenario's server.
type lab struct {
	settings

	ctx        context.Context
	dir        string
	adminToken string
	machine    *harness.Machine
	server     *harness.Server
}

func newLab(run *harness.Run, settings settings) *lab {
	l := &lab{settings: settings, ctx: run.Context(), dir: run.Dir, adminToken: rand.Text()}
	l.machine = harness.NewMachine(run, settings.binary, run.Dir, harness.Settings{
		"SLUICE_ADMIN_TOKEN": l.adminToken, "SLUICE_PPROF_ADDR": os.Getenv("SLUICE_PPROF_ADDR"), "SLUICE_OUTBOUND_ALLOW": "127.0.0.1/32",
	})
	l.serve()
	run.Cleanup(func() {
		for line := range strings.Lines(l.server.Stderr.String()) {
			if !strings.Contains(line, `"level":"INFO"`) {
				fmt.Fprint(os.Stderr, line)
			}
		}
	})
	return l
}

func (l *lab) serve() { l.server = l.machine.Serve() }

func (l *lab) newTenant() tenant { return l.server.NewTenant() }

// psql runs statements, each in its own transaction, and returns their bare output.
func (l *lab) psql(statements ...string) string {
	args := []string{"psql", "-XAtq", "-v", "ON_ERROR_STOP=1"}
	for _, statement := range statements {
		args = append(args, "-c", statement)
	}
	return strings.TrimSpace(output(l.machine.Sluice(args...)))
}

// output runs a command for however long it takes.
func output(cmd *exec.Cmd) string {
	text, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %s", cmd.Path, exit.Stderr)
	}
	return string(must(text, err))
}

func check(err error) { harness.Check(err) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (l *lab) timed(options bench.Options) bench.Options {
	if options.Duration == 0 {
		options.Duration = l.duration
	}
	if options.Workload == bench.Send || options.Workload == bench.Loop {
		options.Warmup = max(options.Warmup, time.Second/2)
	}
	return options
}

// load runs a load in which no request may fail.
func (l *lab) load(options bench.Options, keys ...tenant) bench.Result {
	options = l.timed(options)
	options.Endpoint = l.server.URL
	for _, key := range keys {
		options.Credentials = append(options.Credentials, bench.Credentials{AccessKey: key.AccessKey, SecretKey: key.SecretKey})
	}
	result := must(bench.Run(l.ctx, options))
	if result.Errors > 0 {
		check(fmt.Errorf("%d requests failed, such as %s", result.Errors, result.FirstError))
	}
	return result
}

// medians lets the sides take turns, so that they share the machine's moods, and returns each one's median.
func (l *lab) medians(sides ...func() float64) []float64 {
	samples := make([][]float64, len(sides))
	for range l.rounds {
		for i, side := range sides {
			samples[i] = append(samples[i], side())
		}
	}
	medians := make([]float64, len(sides))
	for i := range sides {
		medians[i] = median(samples[i])
	}
	return medians
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

func milliseconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds() * 1000
}

func note(what string, value float64, unit string) {
	fmt.Printf("  %-58s %10.*f %s\n", what, decimals(value), value, unit)
}

func decimals(value float64) int {
	if value >= 100 {
		return 0
	}
	return 2
}

func (l *lab) atLeast(what string, value, target float64, unit string) {
	l.judge(what, value, value >= target, fmt.Sprintf("%s (target: at least %g)", unit, target))
}

func (l *lab) atMost(what string, value, target float64, unit string) {
	l.judge(what, value, value <= target, fmt.Sprintf("%s (target: at most %g)", unit, target))
}

func (l *lab) judge(what string, value float64, met bool, suffix string) {
	if !met {
		missed++
		suffix += " MISSED"
	}
	note(what, value, suffix)
}
