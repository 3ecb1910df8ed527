package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"

	"sluice/cmd/sluice/harness"
)

// transfer exports a large tenant and imports it again, and then backs it up and restores it.
func transfer(l *lab) {
	t := l.newTenant()
	l.fill(t, "jobs", 300_000, filler())
	file := must(os.Create(filepath.Join(l.dir, "export.json")))
	defer file.Close()
	call := func(method, path string, body io.Reader, answer io.Writer) float64 {
		return milliseconds(func() {
			request := must(http.NewRequestWithContext(l.ctx, method, l.server.URL+"/admin/tenants/"+path, body))
			request.Header.Set("Authorization", "Bearer "+l.adminToken)
			response, err := harness.Client.Do(request)
			check(err)
			defer response.Body.Close()
			if must(io.Copy(answer, response.Body)); response.StatusCode >= http.StatusMultipleChoices {
				check(harness.StatusError{Status: response.StatusCode})
			}
		}) / 1000
	}
	idle := megabytes("Rss", l.sluicePID())
	note("exporting 300,000 messages of 256 bytes", call(http.MethodGet, t.ID+"/export", nil, file), "s")
	note("the file", float64(must(file.Seek(0, io.SeekCurrent)))/1e6, "MB")
	l.server.Admin(http.MethodDelete, "/tenants/"+t.ID, nil, nil)
	must(file.Seek(0, io.SeekStart))
	note("importing it", call(http.MethodPost, "import", file, io.Discard), "s")
	l.atMost("Sluice's peak memory above idle", l.server.PeakMegabytes()-idle, 100, "MB")

	note("sluice backup", milliseconds(func() { output(l.machine.Sluice("backup", "sluice.backup")) })/1000, "s")
	restored := l.machine.With(harness.Settings{"SLUICE_DATA_DIR": filepath.Join(l.dir, "restored"), "SLUICE_MASTER_KEY_FILE": filepath.Join(l.machine.DataDir, "master.key")})
	note("sluice restore", milliseconds(func() { output(restored.Sluice("restore", "sluice.backup")) })/1000, "s")
}
