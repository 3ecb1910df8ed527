package main

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"sluice/cmd/sluice/harness"

	"golang.org/x/sync/errgroup"
)

const senders = 8

// pump takes 10,000 posts from ingest to outcome, and times a lone post with and without another tenant's backlog.
func pump(l *lab) {
	idle := l.newTenant()
	var waits []float64
	for n := range 8 {
		time.Sleep(time.Duration(n) * 430 * time.Millisecond) // at different moments of the pump's rest
		waits = append(waits, l.timeToCard(idle, n))
	}
	l.atMost("a post at an idle pipeline, slowest of 8", slices.Max(waits), 2.5, "s")
	busy, took := l.newTenant(), 0.0
	sluice, postgres := l.cpuSeconds(func() { took = l.process(busy, 10_000) })
	l.atMost("10,000 posts, from the first ingest to the last outcome", took, 20, "s")
	note("Sluice's CPU time for them", sluice, "s")
	note("PostgreSQL's", postgres, "s")

	// Held back by its lease, the backlog is all there when the pump starts on it.
	busy = l.newTenant()
	l.psql(`UPDATE ` + busy.Schema + `."Pump" SET "LeasedUntil" = 'infinity'`)
	l.ingest(busy, 10_000)
	l.psql(`UPDATE ` + busy.Schema + `."Pump" SET "LeasedUntil" = '-infinity'`)
	waits = nil
	note("10,000 waiting posts, the pump alone", milliseconds(func() {
		for n := 100; l.waiting(busy) > 0; n++ {
			waits = append(waits, l.timeToCard(idle, n))
		}
	})/1000, "s")
	l.atMost("a post behind that tenant's backlog, slowest", slices.Max(waits), 5, "s")

	manyBoards(l)
	idleQueues(l)
}

// manyBoards times a post's way past the most rules that a tenant can have.
func manyBoards(l *lab) {
	const boards, terms = 200, 100
	t := l.newTenant()
	for board := range boards {
		var keywords, exclude []string
		for n := range terms { // a post has a board's keywords, so each board must look for the words that it excludes
			keywords = append(keywords, commonWords[n%len(commonWords)]+strings.Repeat(" "+stem(uint64(board*terms+n)), n/len(commonWords)))
			exclude = append(exclude, stem(uint64(vocabulary+board*terms+n)))
		}
		exclude[terms-1] = "полная занятость"
		rules := map[string]any{"keywords": keywords, "exclude": exclude}
		check(l.api(t, http.MethodPost, "/boards", map[string]any{"name": fmt.Sprint(board), "autoFile": true, "rules": rules}, nil))
	}
	var times []float64
	for n := range 5 {
		times = append(times, milliseconds(func() {
			check(l.api(t, http.MethodPost, "/pipeline/preview", map[string]string{"text": post(n)}, nil))
		}))
	}
	note("a preview past 200 boards of 200 terms, the first", times[0], "ms")
	l.atMost("the median", median(times), 50, "ms")
}

// idleQueues measures what tenants cost whose queues feed the pipeline, and are empty.
func idleQueues(l *lab) {
	const tenants = 150
	for range tenants {
		check(l.api(l.newTenant(), http.MethodPost, "/queues", map[string]any{"name": "posts", "tags": map[string]string{"sluice:pipeline": "in"}}, nil))
	}
	time.Sleep(5 * time.Second)
	sluice, postgres := l.cpuPercent(time.Minute) // a whole period of autovacuum and of the sweep of tenants
	l.atMost("150 tenants with an idle queue tagged in, CPU", sluice+postgres, 5, "% of a core")
}

// cards takes 100,000 posts from ingest to outcome, and then searches and lists them.
func cards(l *lab) {
	measure := func(t tenant, posts int) (took, cpu float64) {
		sluice, postgres := l.cpuSeconds(func() { took = l.process(t, posts) })
		note(fmt.Sprint(posts, " posts"), took, "s")
		note("their CPU time, with PostgreSQL's", sluice+postgres, "s")
		return took, sluice + postgres
	}
	small, smallCPU := measure(l.newTenant(), 10_000)
	t := l.newTenant()
	large, largeCPU := measure(t, 100_000)
	l.atMost("100,000 against 10,000", large/small, 12, "×")
	note("in CPU time", largeCPU/smallCPU, "×")
	l.atMost("Sluice's peak memory", l.server.PeakMegabytes(), 300, "MB")

	queries := []string{
		"разработчику", "опыт работы", "вакансия", "python", "go kafka", "разраб", "ан", "удаленно", "@recruiter_777", `"полная занятость"`,
		`"опыт команда проект"`, "c#", "100%", "такогонет", "ботчик", stem(30), stem(500), stem(5000), stem(40_000), "дизайнер figma",
	}
	var all []float64
	for _, query := range queries {
		times := l.timeGets(t, "/search?q="+url.QueryEscape(query))
		note("search for "+query+", median", median(times), "ms")
		all = append(all, times...)
	}
	slices.Sort(all)
	l.atMost("search over 100,000 cards, p95", all[len(all)*95/100], 100, "ms")
	for _, phrase := range []string{"опыт команда проект знание", "работы график задачи опыт", "занятость полная", "требования опыт"} {
		l.atMost("the phrase "+phrase+", median", median(l.timeGets(t, "/search?q="+url.QueryEscape(`"`+phrase+`"`))), 100, "ms")
	}
	for _, path := range []string{
		"/leads?col=inbox", "/leads?col=inbox&offset=9900", "/leads?col=inbox&sort=pay", "/leads?q=python",
		"/leads?q=%22занятость+полная%22", "/boards",
	} {
		note("GET "+path+", median", median(l.timeGets(t, path)), "ms")
	}
}

// fitOrder times the order by fit and a filter, with a profile and as many taken and trashed cards as fit learns from.
func fitOrder(l *lab) {
	t := l.newTenant()
	l.process(t, 10_000)
	check(l.api(t, http.MethodPatch, "/settings", map[string]string{"profile": post(0)}, nil))
	for _, col := range []string{"taken", "trash"} {
		var page struct{ Items []struct{ ID string } }
		check(l.api(t, http.MethodGet, "/leads?col=inbox&limit=300", nil, &page))
		var ids []string
		for _, card := range page.Items {
			ids = append(ids, card.ID)
		}
		note("moving 300 cards to "+col, milliseconds(func() { check(l.api(t, http.MethodPost, "/leads/bulk", map[string]any{"ids": ids, "col": col}, nil)) }), "ms")
	}
	measure := func(cards string) {
		l.psql(`VACUUM ANALYZE ` + t.Schema + `."Cards"`)
		for _, query := range []string{"sort=date", "sort=fit", "stack=python"} {
			note("45 of "+cards+" cards by "+query+", median", median(l.timeGets(t, "/leads?col=inbox&limit=45&"+query)), "ms")
		}
	}
	measure("10,000")
	// Copies stand in for more posts. Their long texts, which are stored outside the row and not read for an order, are left out.
	l.psql(`INSERT INTO ` + t.Schema + `."Cards" ("Id", "Title", "Pay", "Details", "Signature", "Terms", "ReceivedAt")
		SELECT "Id" || n, "Title", "Pay", "Details", "Signature", "Terms", "ReceivedAt" FROM ` + t.Schema + `."Cards", generate_series(1, 9) n`)
	measure("100,000")
}

func (l *lab) timeGets(t tenant, path string) (times []float64) {
	for range 10 {
		times = append(times, milliseconds(func() { check(l.api(t, http.MethodGet, path, nil, nil)) }))
	}
	return times
}

// process returns the seconds that it takes to make so many posts into cards.
func (l *lab) process(t tenant, posts int) float64 {
	took := milliseconds(func() {
		l.ingest(t, posts)
		for l.waiting(t) > 0 {
			time.Sleep(200 * time.Millisecond)
		}
	})
	if made := l.countCards(t); made != posts {
		check(fmt.Errorf("%d posts made %d cards", posts, made))
	}
	return took / 1000
}

// ingest sends posts one to a request.
func (l *lab) ingest(t tenant, posts int) {
	var group errgroup.Group
	group.SetLimit(senders)
	for n := range posts {
		group.Go(func() error { return l.send(t, n) })
	}
	check(group.Wait())
}

func (l *lab) send(t tenant, n int) error {
	return l.api(t, http.MethodPost, "/pipeline/ingest", map[string]any{"text": post(n), "dialogId": "jobs", "msgId": n}, nil)
}

func (l *lab) timeToCard(t tenant, n int) (seconds float64) {
	before := l.countCards(t)
	return milliseconds(func() {
		check(l.send(t, n))
		for l.countCards(t) == before {
			time.Sleep(50 * time.Millisecond)
		}
	}) / 1000
}

func (l *lab) waiting(t tenant) int {
	var stats struct{ Queue struct{ Total int } }
	check(l.api(t, http.MethodGet, "/pipeline/stats", nil, &stats))
	return stats.Queue.Total
}

func (l *lab) countCards(t tenant) int {
	var page struct{ Total int }
	check(l.api(t, http.MethodGet, "/leads?limit=1", nil, &page))
	return page.Total
}

// api calls /api as a tenant, and decodes the answer into result unless that is nil.
func (l *lab) api(t tenant, method, path string, body, result any) error {
	request := harness.NewRequest(l.ctx, method, l.server.URL+"/api"+path, body)
	request.SetBasicAuth(t.AccessKey, t.SecretKey)
	return harness.Call(request, result)
}
