package main

import (
	"io"
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/schollz/progressbar/v3"
)

// newProgressBar draws only on a terminal. With no total, it is a spinner.
func newProgressBar(description string, total int64, inBytes bool) *progressbar.ProgressBar {
	if total == 0 {
		total = -1
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(isatty.IsTerminal(os.Stderr.Fd())),
		progressbar.OptionSetDescription(description), progressbar.OptionShowBytes(inBytes), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
	)
}

// progressSteps shows one bar of bytes after another.
type progressSteps struct{ bar *progressbar.ProgressBar }

func (p *progressSteps) begin(step string, bytes int64) io.Writer {
	p.clear()
	p.bar = newProgressBar(step, bytes, true)
	return p.bar
}

func (p *progressSteps) clear() {
	if p.bar != nil {
		_ = p.bar.Finish() // it is only a picture
	}
}
