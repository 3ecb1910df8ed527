package main

import (
	"fmt"
	"io"
)

// share counts the cases that came out right.
type share struct{ right, all int }

func (s *share) add(right bool) bool {
	s.all++
	if right {
		s.right++
	}
	return right
}

func (s share) percent() float64 { return 100 * float64(s.right) / float64(s.all) }

type report struct {
	out    io.Writer
	failed bool
}

func (r *report) printf(format string, args ...any) { _, _ = fmt.Fprintf(r.out, format+"\n", args...) }

func (r *report) miss(format string, args ...any) { r.printf("  miss: "+format, args...) }

// figure prints a share, and fails the run if it is below target. A target of 0 is none.
func (r *report) figure(name string, s share, target float64) {
	if s.all == 0 {
		r.printf("  %-34s no cases", name)
		return
	}
	verdict := ""
	if target > 0 {
		verdict = fmt.Sprintf("  target %.4g%%", target)
	}
	if s.percent() < target {
		verdict, r.failed = verdict+"  FAILED", true
	}
	r.printf("  %-34s %5.1f%% (%d of %d)%s", name, s.percent(), s.right, s.all, verdict)
}
