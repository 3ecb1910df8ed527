package apitest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-telegram/bot/models"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/sourcetest"
)

func (lab *sourceLab) publish(handle string, count int, at time.Time) {
	for i := range count {
		lab.web.Publish(handle, sourcetest.ChannelPost{HTML: vacancyNumber(i), At: at})
	}
}

func TestAPastedListAddsWhatCanBeReadAndExplainsTheRest(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t)
	lab.web.Publish("gojobs", sourcetest.ChannelPost{
		HTML: `Ищем Go-разработчика в платёжный сервис<br/>Писать <a href="https://t.me/anna_hr">Анне</a>`,
		Extra: `<span class="tgme_widget_message_from_author">Олег</span>
			<a class="tgme_widget_message_inline_button url_button" href="https://jobs.example/42">Откликнуться</a>`,
	})
	lab.web.Publish("quiet")
	site := sourcetest.NewFeed(t, "<html><body>no feed here</body></html>")

	var outcomes []string
	added := lab.paste(sources.NewSources{Text: "1. Go — https://t.me/GoJobs/17\nquiet\n@gojobs, @nobody\nt.me/+AbCdEf\n" + site.URL})
	for _, addition := range added {
		outcomes = append(outcomes, addition.Outcome+" "+addition.Code)
	}
	assert.Equal(t, []string{"added ", "added ", "exists ", "refused no_public_page", "refused private_channel", "refused not_a_feed"}, outcomes)
	assert.Contains(t, added[3].Detail, "@nobody has no public page")
	assert.Len(t, listedItems[sources.Source](lab, "/api/sources"), 2)

	card := lab.awaitCards(1)[0]
	assert.Equal(t, "Ищем Go-разработчика в платёжный сервис\nПисать [Анне](https://t.me/anna_hr)\n[Откликнуться](https://jobs.example/42)", card.SourceMsg)
	assert.Equal(t, "@anna_hr", card.Contact)
	assert.Equal(t, []string{"Олег", "https://t.me/gojobs/1", added[0].Source.ID}, []string{card.Author, card.Link, card.SourceID})
	assert.Equal(t, kanban.Channel{Name: "GOJOBS", Handle: "gojobs", Hue: added[0].Source.Hue}, card.Channel)

	source := lab.polled("/api/sources/" + card.SourceID)
	assert.Equal(t, []any{"ok", int64(1), int64(1)}, []any{source.Status, source.PostsRead, source.CardsMade})
	assert.InDelta(t, 315_000, *source.NextPollAt-*source.LastSuccessAt, 15_001)
}

func TestSourceRoutes(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff, apptest.Settings{"SLUICE_OUTBOUND_ALLOW": ""})
	lab.publish("gojobs", 1, time.Now())
	path, other := lab.add("@gojobs"), lab.key(lab.server.NewTenant(t))
	lab.polled(path)

	run(t, []scenario{
		{lab.client, "POST /api/sources", `{}`, 400, "Paste"},
		{lab.with("Accept-Language", "ru"), "POST /api/sources", `{"text":"@nobody"}`, 400, "нет публичной страницы"},
		{lab.client, "POST /api/sources", `{"token":"123456:wrong"}`, 400, "bad_token"},
		{lab.client, "POST /api/sources", `{"text":"` + sourcetest.NewFeed(t, sourcetest.RSS()).URL + `"}`, 400, "SLUICE_OUTBOUND_ALLOW"},
		{lab.client, "POST /api/sources", `{"text":"` + strings.Repeat(`@jobs\n`, 501) + `"}`, 400, "at most 500"},
		{other, "GET /api/sources", "", 200, `"items":[]`},
		{other, "GET " + path, "", 404, ""},
		{other, "PATCH " + path, `{"enabled":false}`, 404, ""},
		{other, "POST " + path + "/poll", "", 404, ""},
		{other, "DELETE " + path, "", 404, ""},
		{lab.client, "GET /api/sources/%00%ff", "", 404, ""},
		{lab.client, "PATCH " + path, `{"intervalSeconds":5}`, 400, "30 to 86400"},
		{lab.client, "PATCH " + path, `{"name":"` + strings.Repeat("я", 201) + `"}`, 400, "name"},
		{lab.client, "PATCH " + path, `{"token":"` + readerToken + `"}`, 400, "token"},
		{lab.client, "PATCH " + path, `{"name":"Mine","intervalSeconds":60,"enabled":false}`, 200, `"name":"Mine"`},
		{lab.client, "PATCH " + path, `{"name":""}`, 200, `"name":"GOJOBS"`},
		{lab.client, "GET " + path, "", 200, `"intervalSeconds":60,"status":"paused"`},
		{lab.client, "POST " + path + "/poll", "", 409, "source_paused"},
		{operator(t, lab.server), "GET " + tenantPath(lab.owner) + "/export", "", 200, `"address":"@gojobs"`},
	})

	lab.publish("gojobs", 1, time.Now())
	lab.must(200, "PATCH "+path, `{"enabled":true}`)
	assert.EqualValues(t, 2, lab.polled(path).PostsRead)
	lab.must(200, "DELETE "+path)
	lab.must(404, "GET "+path)
	assert.Equal(t, 2, lab.count(`"QueueItems"`))
}

func TestAChannelCatchesUpAcrossARestart(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	lab.publish("gojobs", 70, time.Now().AddDate(0, 0, -15))
	lab.publish("gojobs", 65, time.Now().AddDate(0, 0, -13))

	stuck := make(chan struct{})
	lab.web.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("before") != "96" {
			return false
		}
		close(stuck)
		<-r.Context().Done()
		return true
	})
	path := lab.add("@gojobs")
	<-stuck
	assert.Equal(t, 40, lab.count(`"QueueItems"`), "each page commits")
	lab.web.Intercept(nil)
	lab.execute(`DELETE FROM tenant."QueueItems"`) // or the queue would hide a repeat
	lab.publish("gojobs", 50, time.Now())

	lab.restart()
	source := lab.polled(path)
	assert.Nil(t, source.LastError)
	assert.EqualValues(t, 65, source.PostsRead)
	assert.EqualValues(t, 115, lab.pollNow(path).PostsRead)
	assert.Equal(t, 75, lab.count(`"QueueItems"`))
	assert.Equal(t, 75, lab.count(`"QueueItems" WHERE "MsgId" BETWEEN 71 AND 95 OR "MsgId" > 135`))
}

func TestAPollThatLostItsLeaseStoresNothing(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	lab.web.Publish("gojobs")
	path := lab.add("@gojobs")
	lab.polled(path)
	lab.publish("gojobs", 3, time.Now())

	var first atomic.Bool
	stuck, resume := make(chan struct{}), make(chan struct{})
	lab.web.Intercept(func(http.ResponseWriter, *http.Request) bool {
		if first.CompareAndSwap(false, true) {
			close(stuck)
			<-resume
		}
		return false
	})
	lab.must(200, "POST "+path+"/poll")
	<-stuck
	lab.execute(`UPDATE tenant."Sources" SET "LeasedUntil" = now(), "Lease" = md5('another')::uuid`) // as if its node had frozen
	assert.EqualValues(t, 3, lab.pollNow(path).PostsRead)

	lab.execute(`DELETE FROM tenant."QueueItems"`)
	close(resume)
	lab.restart() // waits for the first job
	assert.Zero(t, lab.count(`"QueueItems"`))
	assert.EqualValues(t, 3, lab.polled(path).PostsRead)
}

func TestAFailingSourceBacksOffAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	paths := map[string]string{}
	for _, handle := range []string{"hanging", "limited", "broken", "healthy"} {
		lab.publish(handle, 1, time.Now())
		paths[handle] = lab.add(handle)
	}
	for _, path := range paths {
		lab.polled(path)
	}
	lab.web.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		switch r.PathValue("handle") {
		case "hanging":
			<-r.Context().Done()
		case "limited":
			w.Header().Set("Retry-After", "900")
			w.WriteHeader(http.StatusTooManyRequests)
		case "broken":
			w.WriteHeader(http.StatusBadGateway)
		}
		return r.PathValue("handle") != "healthy"
	})
	lab.must(200, "POST "+paths["hanging"]+"/poll")

	pause := func(source sources.Source) float64 { return float64(*source.NextPollAt-source.LastError.At) / 1000 }
	assert.InDelta(t, 900, pause(lab.pollNow(paths["limited"])), 1)
	assert.InDelta(t, 31.5, pause(lab.pollNow(paths["broken"])), 1.6)
	broken := lab.pollNow(paths["broken"])
	assert.InDelta(t, 63, pause(broken), 3.1)
	assert.Equal(t, []any{"failing", int32(2)}, []any{broken.Status, broken.Failures})
	assert.Contains(t, broken.LastError.Detail, "502 Bad Gateway")

	lab.publish("healthy", 1, time.Now())
	assert.EqualValues(t, 2, lab.pollNow(paths["healthy"]).PostsRead)

	lab.web.Intercept(nil)
	mended := lab.pollNow(paths["broken"])
	assert.Equal(t, []any{"ok", int32(0), "bad_status"}, []any{mended.Status, mended.Failures, mended.LastError.Code})
}

func TestABotIsReadOnceAndItsTokenStaysSecret(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	for i := range 230 {
		lab.bot.Receive(models.Update{ChannelPost: &models.Message{
			ID: i + 1, Date: int(time.Now().Unix()), Chat: models.Chat{ID: -1001234567890, Type: "channel", Title: "Jobs"}, Text: vacancyNumber(i),
		}})
	}
	added := lab.paste(sources.NewSources{Token: readerToken})[0]
	path := "/api/sources/" + added.Source.ID
	assert.Equal(t, []string{"123456:…", "@jobs_reader_bot"}, []string{added.Input, added.Source.Address})
	assert.EqualValues(t, 230, lab.polled(path).PostsRead)

	logs := lab.server.Logs()
	lab.restart()
	assert.EqualValues(t, 230, lab.pollNow(path).PostsRead)

	const newToken = "123456:another-made-up-token"
	lab.bot.Revoke(newToken)
	assert.Equal(t, "bad_token", lab.pollNow(path).LastError.Code)
	lab.must(400, "PATCH "+path, `{"token":"123456:wrong"}`)
	lab.must(200, "PATCH "+path, `{"token":"`+newToken+`"}`)
	assert.Equal(t, "ok", lab.polled(path).Status)

	shown := logs + lab.server.Logs() + lab.must(200, "GET /api/sources").text + operator(t, lab.server).must(200, "GET "+tenantPath(lab.owner)+"/export").text
	assert.NotContains(t, shown, "-token")
	assert.Zero(t, lab.count(`"Sources" s WHERE s::text LIKE '%-token%' OR position('-token'::bytea IN "Secret") > 0`))
}

func TestAFeedKeepsWhatCameBeforeItsFault(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t)
	feed := sourcetest.NewFeed(t, sourcetest.RSS(vacancyNumber(1)))
	guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		feed.ServeHTTP(w, r)
	}))
	t.Cleanup(guarded.Close)
	path := lab.add(strings.Replace(guarded.URL, "//", "//anna:hunter2@", 1) + "/jobs.rss")
	source := lab.polled(path)
	assert.Equal(t, []string{"Jobs", guarded.URL + "/jobs.rss"}, []string{source.Name, source.Address})
	assert.Zero(t, lab.count(`"Sources" s WHERE s::text LIKE '%hunter2%'`))

	whole := sourcetest.RSS(vacancyNumber(3), vacancyNumber(2), vacancyNumber(1))
	cut, _, _ := strings.Cut(whole, "номер 2")
	feed.Set(cut)
	source = lab.pollNow(path)
	assert.Equal(t, "The feed, line 4: the document is cut short", source.LastError.Detail)
	assert.EqualValues(t, 2, source.PostsRead)

	feed.Set(whole)
	assert.EqualValues(t, 3, lab.pollNow(path).PostsRead)
	assert.Equal(t, "ok", lab.pollNow(path).Status)
	assert.Positive(t, feed.Unchanged.Load())
	lab.awaitCards(3)
	assert.Zero(t, lab.count(`"RejectedItems"`))
}

func TestTelegramIsReachedThroughItsProxy(t *testing.T) {
	t.Parallel()
	var asked atomic.Value
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.RequestURI)
		_, _ = w.Write(sourcetest.ChannelPage("proxied", nil))
	}))
	t.Cleanup(proxy.Close)
	lab := newSourceLab(t, apptest.Settings{"SLUICE_TELEGRAM_PROXY": proxy.URL})

	require.Equal(t, "PROXIED", lab.polled(lab.add("@proxied")).Name)
	assert.Equal(t, lab.web.URL+"/s/proxied", asked.Load())
}
