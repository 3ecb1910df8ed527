package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"sluice/cmd/sluice/harness"
)

const clockTicks = 100 // a second, in /proc

func (l *lab) sluicePID() []int { return []int{l.server.Cmd.Process.Pid} }

func (l *lab) postgresPIDs() []int { return withChildren(l.machine.Postmaster()) }

func withChildren(postmasters ...int) (pids []int) {
	for _, pid := range postmasters {
		pids = append(append(pids, pid), must(harness.Children(pid))...)
	}
	return pids
}

// cpuTicks adds up the time of the processes, and of the children that they have outlived.
func cpuTicks(pids []int) (ticks int) {
	for _, pid := range pids {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // a backend may just have exited
		if fields := strings.Fields(string(stat)[strings.LastIndexByte(string(stat), ')')+1:]); len(fields) > 14 {
			for _, field := range fields[11:15] {
				ticks += must(strconv.Atoi(field))
			}
		}
	}
	return ticks
}

// cpuSeconds returns the processor time that Sluice and PostgreSQL used during work.
func (l *lab) cpuSeconds(work func()) (sluice, postgres float64) {
	ownBefore, postgresBefore := cpuTicks(l.sluicePID()), cpuTicks(l.postgresPIDs())
	work()
	return float64(cpuTicks(l.sluicePID())-ownBefore) / clockTicks, float64(cpuTicks(l.postgresPIDs())-postgresBefore) / clockTicks
}

// cpuPercent waits, and returns the share of a core that they used meanwhile.
func (l *lab) cpuPercent(wait time.Duration) (sluice, postgres float64) {
	sluice, postgres = l.cpuSeconds(func() { time.Sleep(wait) })
	return 100 * sluice / wait.Seconds(), 100 * postgres / wait.Seconds()
}

// megabytes adds up a line of smaps_rollup: Rss, or Pss, which splits shared pages among their users.
func megabytes(kind string, pids []int) (total float64) {
	line := regexp.MustCompile(fmt.Sprintf(`(?m)^%s: +(\d+) kB`, kind))
	for _, pid := range pids {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)) // a backend may just have exited
		if match := line.FindSubmatch(rollup); match != nil {
			total += must(strconv.ParseFloat(string(match[1]), 64)) / 1024
		}
	}
	return total
}
