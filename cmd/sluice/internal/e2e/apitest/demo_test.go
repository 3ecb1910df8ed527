package apitest

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
)

func TestDemoModeFillsEveryScreen(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, apptest.Settings{"SLUICE_DEMO": "true"})
	credentials, err := os.ReadFile(filepath.Join(server.Database.Config.DataDir, "demo-credentials"))
	require.NoError(t, err)
	password := regexp.MustCompile(`Password: +(\w+)`).FindSubmatch(credentials)
	require.NotNil(t, password)
	d := desk{client: anonymous(t, server).login("demo", string(password[1]))}

	for col, cards := range d.call("GET /api/boards").object()["counts"].(fields) {
		assert.Positive(t, cards, col)
	}
	assert.Subset(t, pluck(d.rejects(""), "stage"), []any{"stale", "length", "stop", "resume", "not_offer", "dup", "spam_ml"})
	assert.NotEmpty(t, d.cards("col=taken")[0]["comments"])
	assert.Equal(t, true, d.call("GET /api/ml/status").object()["ready"])
	for _, list := range []string{"boards", "sources", "pipeline/imports", "alerts", "queues", "queues/cards/messages", "usage"} {
		d.eventually(list, func() bool { return len(d.do("GET /api/"+list).list("items")) > 0 })
	}

	d.call("POST /api/demo/ingest", fields{"text": job(1)})
	d.eventually("a card", func() bool { return len(d.cards("q=employer_1")) == 1 })
	assert.Equal(t, "demo_channel", d.cards("q=employer_1")[0]["sourceDialogId"])
	assert.NotContains(t, server.Logs(), `"level":"ERROR"`)
}
