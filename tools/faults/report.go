package main

import (
	"net/http"
	"slices"
	"time"
)

// conclude finishes the workload, prints its verdict, and fails on a breach.
func (w *workload) conclude() {
	h := w.finish()
	v := judge(h, w.lab.resumeLimit)
	note("faults: %v", w.faults)
	note("in %s: %d acknowledged sends, %d deliveries, %d posts; %d calls refused with 503, and %d without an answer",
		h.now().Round(time.Second), h.acknowledged, len(h.deliveries), len(h.posts), h.failures[http.StatusServiceUnavailable], h.failures[0])
	if len(h.resumes) > 0 {
		note("slowest of %d resumes: %s", len(h.resumes), slices.Max(h.resumes).Round(10*time.Millisecond))
	}

	broken := 0
	for _, r := range rules {
		breaches := v.breaches[r]
		note("%-46s %7d cases, %d breaches", r, v.cases[r], len(breaches))
		for _, breach := range breaches[:min(len(breaches), 5)] {
			note("    %s", breach)
		}
		broken += min(len(breaches), 1)
	}
	if broken > 0 {
		fail("%d of the rules were broken", broken)
	}
}
