package apitest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/sourcetest"
)

func TestPostsBehindAnEmptyPageAreReadLater(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	lab.publish("gojobs", 50, time.Now())
	lab.web.Throttle()
	path := lab.add("@gojobs")
	lab.polled(path)
	lab.publish("gojobs", 30, time.Now())
	source := lab.pollNow(path)
	assert.Equal(t, []any{int64(40), "ok", true}, []any{source.PostsRead, source.Status, source.CatchingUp})
	assert.True(t, listedItems[sources.Source](lab, "/api/sources")[0].CatchingUp)

	lab.web.Intercept(nil)
	source = lab.pollNow(path)
	assert.Equal(t, []any{int64(80), false}, []any{source.PostsRead, source.CatchingUp})
	assert.Equal(t, 80, lab.count(`"QueueItems"`))
}

func TestAPostThatThePageWithholdsIsARejectAndAChannelOfThemIsFailing(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t)
	lab.web.Publish("gojobs")
	path := lab.add("@gojobs")
	source := lab.polled(path)
	require.Equal(t, "failing", source.Status)
	assert.Equal(t, []string{"no_posts", "GOJOBS"}, []string{source.LastError.Code, source.Name})

	lab.web.Publish("gojobs", sourcetest.ChannelPost{Withheld: true},
		sourcetest.ChannelPost{Withheld: true, Extra: `<a class="tgme_widget_message_video_player not_supported"></a>`})
	assert.Equal(t, "failing", lab.pollNow(path).Status)
	lab.publish("gojobs", 1, time.Now())
	assert.Equal(t, "ok", lab.pollNow(path).Status)

	lab.awaitCards(1)
	rejects := listedItems[pipeline.Reject](lab, "/api/pipeline/rejected")
	require.Len(t, rejects, 1)
	assert.Equal(t, []string{"error", "", "https://t.me/gojobs/1"}, []string{rejects[0].Stage, rejects[0].Text, rejects[0].Link})
	assert.Contains(t, rejects[0].Reason, "could not be read")
}

func TestAnEditOutlastsItsPostsWaitInTheQueue(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	lab.web.Publish("gojobs", sourcetest.ChannelPost{HTML: vacancyNumber(1) + "<br/>Зарплата: 100 000 ₽"})
	path := lab.add("@gojobs")
	lab.polled(path)
	lab.web.Edit("gojobs", 1, vacancyNumber(1)+"<br/>Зарплата: 150 000 ₽")
	for range 2 {
		lab.pollNow(path)
		lab.must(200, "POST /api/admin/tick")
	}
	assert.InDelta(t, 150_000, *lab.awaitCards(1)[0].Budget.From, 0)
}

func TestAChannelIsReadFurtherBackOnRequest(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t)
	for n := range 75 {
		lab.web.Publish("gojobs", sourcetest.ChannelPost{HTML: vacancyNumber(n), At: time.Now().Add(time.Duration(n-75)*24*time.Hour + time.Hour)})
	}
	path := lab.add("@gojobs")
	lab.awaitCards(14)
	for range 2 {
		lab.must(200, "POST "+path+"/backfill", `{"days":60}`)
		source := lab.await(path, func(source sources.Source) bool { return !source.Polling && !source.CatchingUp })
		assert.EqualValues(t, 60, source.PostsRead)
		lab.awaitCards(60)
	}
	run(t, []scenario{
		{lab.client, "POST " + path + "/backfill", `{"days":0}`, 400, "days"},
		{lab.client, "POST " + lab.add(sourcetest.NewFeed(t, sourcetest.RSS()).URL) + "/backfill", `{"days":30}`, 400, "no_history"},
		{lab.key(lab.server.NewTenant(t)), "POST " + path + "/backfill", `{"days":30}`, 404, ""},
	})
}

func TestADialogIsReadFurtherBackOnRequest(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	club := lab.telegram.Add(tgChat{Title: "Club"})
	for n := range 75 {
		club.Post(tgMessage{Text: vacancyNumber(n), Age: time.Duration(75-n)*24*time.Hour - time.Hour})
	}
	lab.signIn()
	path := lab.tick("Club")
	lab.awaitCards(14)
	for _, days := range []int{60, 30, 90} {
		lab.must(200, "POST "+path+"/backfill", fmt.Sprintf(`{"days":%d}`, days))
		source := lab.await(path, func(source sources.Source) bool { return !source.CatchingUp })
		want := min(max(days, 60), 75)
		assert.EqualValues(t, want, source.PostsRead)
		lab.awaitCards(want)
	}
}

func TestABotThatAnotherProgramReadsIsNoticed(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		for ctx.Err() == nil {
			request, _ := http.NewRequestWithContext(ctx, http.MethodGet, lab.bot.URL+"/bot"+readerToken+"/getUpdates?timeout=30", nil)
			if response, err := http.DefaultClient.Do(request); err == nil {
				response.Body.Close()
			}
		}
	}()
	path := "/api/sources/" + lab.paste(sources.NewSources{Token: readerToken})[0].Source.ID
	source := lab.polled(path)
	require.Equal(t, "failing", source.Status)
	assert.Equal(t, "bot_in_use", source.LastError.Code)
}

func TestFeedsThatDifferInATokenAreTwoAndMaySetACookie(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("seen"); err != nil {
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, r.RequestURI, http.StatusFound)
			return
		}
		fmt.Fprint(w, sourcetest.RSS(vacancyNumber(len(r.FormValue("searchkey")))))
	}))
	t.Cleanup(site.Close)
	first, second := site.URL+"?searchkey=hunter2", site.URL+"?searchkey=hunter22"
	var outcomes []string
	for _, text := range []string{first + "\n" + second + "\n" + first, second} {
		for _, addition := range lab.paste(sources.NewSources{Text: text}) {
			outcomes = append(outcomes, addition.Outcome)
			path := "/api/sources/" + addition.Source.ID
			lab.polled(path)
			assert.Equal(t, "ok", lab.pollNow(path).Status)
		}
	}
	assert.Equal(t, []string{"added", "added", "exists", "exists"}, outcomes)
	lab.awaitCards(2)
	assert.NotContains(t, lab.must(200, "GET /api/sources").text, "hunter2")
	assert.Zero(t, lab.count(`"Sources" s WHERE s::text LIKE '%hunter2%'`))
}

func TestAPastedPostSubscribesToNothing(t *testing.T) {
	t.Parallel()
	lab := newSourceLab(t, pumpOff)
	for _, handle := range []string{"python", "django", "remote", "some_jobs"} {
		lab.publish(handle, 1, time.Now())
	}
	lab.must(400, "POST /api/sources", `{"text":"Ищем разработчика в небольшую команду\nPython, Django\nRemote\nЗарплата от 200 000 ₽\n@some_jobs"}`)
	assert.Empty(t, listedItems[sources.Source](lab, "/api/sources"))
}
