package apitest

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/sourcetest"
)

const importRoute = "POST /api/pipeline/import"

func chatExport(at time.Time, posts int) string {
	var file strings.Builder
	file.WriteString(`{"name":"Jobs","type":"public_channel","id":77,"messages":[{"id":1,"type":"service","text":""}`)
	for i := range posts {
		fmt.Fprintf(&file, ",\n"+`{"id":%d,"type":"message","date_unixtime":"%d","text":%q}`, i+2, at.Unix(), vacancyNumber(i))
	}
	return file.String() + "]}"
}

func TestImportingTwiceMakesNoSecondCard(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t)
	files := []string{chatExport(time.Now(), 3), "text\n" + vacancyNumber(10), `{"text":"` + vacancyNumber(11) + `"}`}
	for range 2 {
		for _, file := range files {
			lab.must(200, importRoute+"?name=jobs", file)
		}
		lab.awaitCards(5)
	}
	assert.Equal(t, 5, lab.count(`"RejectedItems" WHERE "Stage" = 'dup'`))

	imports := listedItems[sources.Import](lab, "/api/pipeline/imports")
	require.Len(t, imports, 6)
	first := imports[5]
	assert.Equal(t, sources.ImportCounts{Read: 4, Queued: 3, Skipped: 1}, first.ImportCounts)
	assert.Equal(t, []any{"jobs", "done", int64(3), int64(len(files[0]))}, []any{first.Name, first.Status, first.CardsMade, first.BytesRead})
	assert.Zero(t, imports[2].CardsMade)
	assert.Contains(t, operator(t, lab.server).must(200, "GET "+tenantPath(lab.owner)+"/export").text, first.ID)
}

func TestKeepOldReachesPostsThatAreStillWaiting(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	file := chatExport(time.Now().AddDate(-1, 0, 0), 3)
	assert.Contains(t, lab.must(200, importRoute, file).field("hint"), "keepOld=true")

	again := decodeAnswer[sources.ImportReport](t, lab.must(200, importRoute+"?keepOld=true", file))
	assert.Equal(t, sources.ImportCounts{Read: 4, Skipped: 4}, again.ImportCounts)
	assert.Empty(t, again.Hint)
	lab.must(200, "POST /api/admin/tick")
	lab.awaitCards(3)
}

func TestABrokenFileKeepsWhatCameBefore(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	file := chatExport(time.Now(), 1200)
	got := lab.must(400, importRoute, file[:len(file)-20])
	assert.Regexp(t, `^Line 1201: the file ends .* 1200 read, 1199 queued$`, got.field("detail"))
	assert.Equal(t, sources.ImportCounts{Read: 1200, Queued: 1199, Skipped: 1}, decodeAnswer[sources.ImportCounts](t, got))
	assert.Equal(t, 1199, lab.count(`"QueueItems"`))
	listed := listedItems[sources.Import](lab, "/api/pipeline/imports")[0]
	assert.Equal(t, []string{"failed", got.field("detail")}, []string{listed.Status, listed.Error})

	run(t, []scenario{
		{lab.client, importRoute, file, 200, `"read":1201,"queued":1,"skipped":1200`},
		{lab.client, importRoute, "", 400, "empty"},
		{lab.with("Accept-Language", "ru"), importRoute, "text,msgId\na,b", 400, "Строка 2: msgId"},
		{lab.client, importRoute, "<html>" + strings.Repeat(" ", 4<<20), 400, "result.json"},
		{lab.client, importRoute + "?charset=klingon", "text\na", 400, "unknown_charset"},
		{lab.client, importRoute + "?keepOld=perhaps", "text\na", 400, "keepOld"},
		{lab.client, importRoute + "?name=%00%ff", "text\na\x00b", 200, `"queued":1`},
		{lab.key(lab.server.NewTenant(t)), "GET /api/pipeline/imports", "", 200, `"items":[]`},
	})
}

func TestImportTakesACharsetAndAForm(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	file, err := charmap.Windows1251.NewEncoder().String("text\nПривет")
	require.NoError(t, err)
	assert.Contains(t, lab.must(400, importRoute, file).field("detail"), "charset=windows-1251")
	assert.Contains(t, lab.must(200, importRoute+"?charset=utf-8", file).field("hint"), "charset=windows-1251")
	lab.with("Content-Type", "text/csv; charset=windows-1251").must(200, importRoute, file)

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(t, form.WriteField("note", "not the file"))
	part, err := form.CreateFormFile("file", "jobs.csv")
	require.NoError(t, err)
	fmt.Fprint(part, file)
	require.NoError(t, form.Close())
	lab.with("Content-Type", form.FormDataContentType()).must(200, importRoute+"?charset=cp1251", body.String())

	assert.Equal(t, 2, lab.count(`"QueueItems" WHERE "Text" = 'Привет'`))
	assert.Equal(t, "jobs.csv", listedItems[sources.Import](lab, "/api/pipeline/imports")[0].Name)
}

func TestAnImportShowsItsProgressAndSurvivesALostClient(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	file := chatExport(time.Now(), 3000)
	body, upload := io.Pipe()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, lab.url+"/api/pipeline/import", body)
	require.NoError(t, err)
	request.Header, request.ContentLength = lab.header, int64(len(file))
	go func() {
		if response, err := http.DefaultClient.Do(request); !assert.Error(t, err) {
			response.Body.Close()
		}
	}()
	fmt.Fprint(upload, file[:len(file)/2])

	require.Eventually(t, func() bool { return lab.count(`"Imports" WHERE "Queued" > 0`) == 1 }, timeout, poll)
	running := listedItems[sources.Import](lab, "/api/pipeline/imports")[0]
	assert.Equal(t, []any{"running", int64(len(file))}, []any{running.Status, running.Size})
	assert.True(t, running.BytesRead > 0 && running.BytesRead < running.Size)

	lab.must(409, "POST /api/pipeline/imports/"+running.ID+"/undo")

	upload.CloseWithError(io.ErrClosedPipe)
	require.Eventually(t, func() bool { return lab.count(`"Imports" WHERE "Ended"`) == 1 }, timeout, poll)
	ended := listedItems[sources.Import](lab, "/api/pipeline/imports")[0]
	assert.Equal(t, "failed", ended.Status)
	assert.EqualValues(t, ended.Queued, lab.count(`"QueueItems"`))
}

func TestAnOperationIdLeavesAnImportWhole(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	file := "text\n" + strings.Repeat(vacancyNumber(1)+"\n", 2000)
	imported := d.with("X-Operation-Id", uuid.Must(uuid.NewV7()).String()).must(200, importRoute, file)
	assert.EqualValues(t, 2000, imported.object()["read"])
}

func TestNothingStaysOfAFileThatTurnsOutNotToBeUTF8(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	file, err := charmap.Windows1251.NewEncoder().String("text\n" + strings.Repeat("We are looking for a Go developer, remote\n", 4000) + vacancyNumber(1))
	require.NoError(t, err)
	got := lab.must(400, importRoute, file)
	assert.JSONEq(t, `{"code":"not_utf8","queued":0}`, pick(got.object(), "code", "queued"))
	assert.Zero(t, lab.count(`"QueueItems"`))
	assert.Equal(t, "undone", listedItems[sources.Import](lab, "/api/pipeline/imports")[0].Status)
}

func TestAFormsFilesAreOneImport(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i, file := range []string{"text\na", `{"text":"b"}`, "text,msgId\nc,x"} {
		fmt.Fprint(sure(form.CreateFormFile("file", fmt.Sprint("part", i))), file)
	}
	require.NoError(t, form.Close())
	got := lab.with("Content-Type", form.FormDataContentType()).must(400, importRoute, body.String())
	assert.Regexp(t, `^part2: Line 2: msgId.* 2 read, 2 queued$`, got.field("detail"))
}

func TestUndoingAnImportSparesWhatTheUserOrASourceWants(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	tick := func() {
		for lab.count(`"QueueItems"`) > 0 {
			lab.must(200, "POST /api/admin/tick")
		}
	}
	lab.must(200, "POST /api/pipeline/ingest", `{"text":"`+vacancyNumber(0)+`"}`)
	tick()
	file := chatExport(time.Now(), 7)
	undo := "POST /api/pipeline/imports/" + lab.must(200, importRoute, file).field("id") + "/undo"
	lab.web.Publish("gojobs", sourcetest.ChannelPost{HTML: vacancyNumber(4)})
	lab.polled(lab.add("@gojobs"))
	tick()
	for _, card := range lab.awaitCards(7) {
		switch path := "/api/leads/" + card.ID; card.SourceMsg {
		case vacancyNumber(1):
			lab.must(200, "PATCH "+path, `{"col":"taken"}`)
		case vacancyNumber(2):
			lab.must(200, "POST "+path+"/comments", `{"text":"позвонить"}`)
		case vacancyNumber(3):
			lab.must(200, "PATCH "+path, `{"title":"Моё"}`)
		}
	}
	lab.key(lab.server.NewTenant(t)).must(404, undo)
	assert.JSONEq(t, `{"waiting":0,"rejects":1,"cards":2,"kept":4}`, lab.must(200, undo).text)
	assert.JSONEq(t, `{"waiting":0,"rejects":0,"cards":0,"kept":4}`, lab.must(200, undo).text)
	assert.Zero(t, lab.count(`"CardCopies" WHERE "DialogId" = 'tg_77'`))
	listed := listedItems[sources.Import](lab, "/api/pipeline/imports")[0]
	assert.Equal(t, []any{"undone", int64(4)}, []any{listed.Status, listed.CardsMade})

	// Posts that have claimed their texts, and wait for the classifier, give them back.
	undo = "POST /api/pipeline/imports/" + lab.must(200, importRoute, chatExport(time.Now(), 20)).field("id") + "/undo"
	lab.must(200, "POST /api/admin/tick")
	assert.JSONEq(t, `{"waiting":11,"rejects":5,"cards":4,"kept":0}`, lab.must(200, undo).text)
	assert.Equal(t, 5, lab.count(`"DedupEntries"`))
}
