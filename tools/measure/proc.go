package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const clockTicks = 100 // a second, in /proc

func (l *lab) sluicePID() []string { return []string{strconv.Itoa(l.server.cmd.Process.Pid)} }

// postgresPIDs returns the postmaster and its children.
func (l *lab) postgresPIDs() []string {
	postmaster, _, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(l.dir, "data", "postgres", "postmaster.pid")))), "\n")
	pids := []string{postmaster}
	for _, entry := range must(os.ReadDir("/proc")) {
		if fields := statFields(entry.Name()); len(fields) > 1 && fields[1] == postmaster {
			pids = append(pids, entry.Name())
		}
	}
	return pids
}

// statFields returns what follows the command's name, or nothing for a process that has gone.
func statFields(pid string) []string {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	return strings.Fields(string(stat)[strings.LastIndexByte(string(stat), ')')+1:])
}

// cpuTicks adds up the time of the processes, and of the children that they have outlived.
func cpuTicks(pids []string) (ticks int) {
	for _, pid := range pids {
		if fields := statFields(pid); len(fields) > 14 {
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
func megabytes(kind string, pids []string) (total float64) {
	line := regexp.MustCompile(fmt.Sprintf(`(?m)^%s: +(\d+) kB`, kind))
	for _, pid := range pids {
		rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup") // a backend may just have exited
		if match := line.FindSubmatch(rollup); match != nil {
			total += must(strconv.ParseFloat(string(match[1]), 64)) / 1024
		}
	}
	return total
}

// peakMegabytes returns the most memory that a process has held.
func peakMegabytes(pid string) float64 {
	peak := regexp.MustCompile(`VmHWM:\s+(\d+) kB`).FindSubmatch(must(os.ReadFile("/proc/" + pid + "/status")))
	return must(strconv.ParseFloat(string(peak[1]), 64)) / 1024
}
