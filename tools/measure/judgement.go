package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// judgement compares the pump's rate with a taught model and the repost search on, and with both off.
func judgement(l *lab) {
	const posts = 5000
	rates := l.medians(func() float64 {
		t := l.newTenant()
		check(l.api(t, http.MethodPatch, "/settings", map[string]bool{"mlEnabled": false, "similarDedup": false}, nil))
		return l.pumpRate(t, posts)
	}, func() float64 {
		t := l.newTenant()
		l.teach(t)
		return l.pumpRate(t, posts)
	})
	note("the pump with the model and the repost search off", rates[0], "posts/s")
	note("with both on", rates[1], "posts/s")
	l.atLeast("on against off", rates[1]/rates[0], 0.5, "×")
}

// teach gives the model 1,000 lessons, with both sides of each question.
func (l *lab) teach(t tenant) {
	var board struct{ ID string }
	check(l.api(t, http.MethodPost, "/boards", map[string]string{"name": "Backend"}, &board))
	labels := []string{"spam", "ham", "t:hire", "t:order", board.ID}
	var items []map[string]string
	for n := range 1000 {
		text, label := post(-1-n), labels[n%len(labels)]
		if label == "spam" {
			text = "Лёгкий заработок без вложений, пиши в личку " + stem(uint64(n))
		}
		items = append(items, map[string]string{"text": text, "label": label})
	}
	var learned struct{ Ready bool }
	if check(l.api(t, http.MethodPost, "/ml/learn", map[string]any{"items": items}, &learned)); !learned.Ready {
		check(fmt.Errorf("the model is not ready after %d lessons", len(items)))
	}
}

// pumpRate holds the pump back until all the posts are waiting, and then times it alone.
func (l *lab) pumpRate(t tenant, posts int) float64 {
	l.psql(`UPDATE ` + t.Schema + `."Pump" SET "LeasedUntil" = 'infinity'`)
	l.ingest(t, posts)
	l.psql(`UPDATE ` + t.Schema + `."Pump" SET "LeasedUntil" = '-infinity'`)
	left := l.waiting(t)
	for ; left == posts; left = l.waiting(t) {
		time.Sleep(20 * time.Millisecond)
	}
	took := milliseconds(func() {
		for l.waiting(t) > 0 {
			time.Sleep(50 * time.Millisecond)
		}
	})
	if made := l.countCards(t); made != posts {
		check(fmt.Errorf("%d posts made %d cards", posts, made))
	}
	return float64(left) / took * 1000
}

// reposts times the repost search among 1,000 cards and among 100,000, through the preview.
func reposts(l *lab) {
	few, many := l.newTenant(), l.newTenant()
	l.process(few, 1000)
	l.process(many, 100_000)
	times := l.medians(func() float64 { return l.timeReposts(few, 1000) }, func() float64 { return l.timeReposts(many, 100_000) })
	note("a repost's preview among 1,000 cards, median", times[0], "ms")
	note("among 100,000", times[1], "ms")
	l.atMost("100,000 against 1,000", times[1]/times[0], 1.5, "×")
}

func (l *lab) timeReposts(t tenant, cards int) float64 {
	const tries = 200
	var times []float64
	for n := 0; n < cards; n += cards / tries {
		edited := strings.Replace(post(n), "полная занятость", "гибкое начало дня", 1)
		var preview struct{ Stage string }
		times = append(times, milliseconds(func() {
			check(l.api(t, http.MethodPost, "/pipeline/preview", map[string]string{"text": edited}, &preview))
		}))
		if preview.Stage != "similar" {
			check(fmt.Errorf("the repost of post %d was not found among %d cards", n, cards))
		}
	}
	return median(times)
}
