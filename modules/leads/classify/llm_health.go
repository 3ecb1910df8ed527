package classify

import (
	"cmp"
	"context"
	"time"

	"sluice/modules/leads/classify/internal/db"
	"sluice/modules/platform/postgres"
)

const (
	// After failuresToRest failed calls in a row a server gets none for firstRest, which doubles with
	// each further one. The client's breaker cannot do that for one that hangs: it sees too few calls end.
	failuresToRest       = 8
	firstRest, doublings = time.Minute, 3

	// maxHold is how long posts wait for a server that asks for pauses and reads none.
	maxHold = 5 * time.Minute
	// A pause of no stated length is as long as the wait so far, within the first two. A stated one is held to the last.
	leastPause, usualPause, mostPause = 2 * time.Second, 30 * time.Second, time.Hour
)

// The states of a tenant's LLM. Posts go past one that is off, capped or resting.
const (
	stateOff     = "off"
	stateReady   = "ready"
	stateFailing = "failing"
	stateWaiting = "waiting"
	stateCapped  = "capped"
	stateResting = "resting"
)

func stateOf(stored *db.LlmGetRow) string {
	if stored == nil {
		return stateOff
	}
	switch s := stored.TenantLlmSetting; {
	case stored.CallsToday >= s.DailyCap:
		return stateCapped
	case stored.Now.Before(s.WaitUntil) && holdsPosts(s):
		return stateWaiting
	case stored.Now.Before(resumesAt(s)):
		return stateResting
	case s.FailedInARow > 0:
		return stateFailing
	}
	return stateReady
}

func holdsPosts(s db.TenantLlmSetting) bool {
	return s.WaitingSince != nil && s.WaitUntil.Sub(*s.WaitingSince) <= maxHold
}

// resumesAt is the end of the last pause or rest.
func resumesAt(s db.TenantLlmSetting) time.Time {
	if s.FailedInARow >= failuresToRest && s.LastErrorAt != nil {
		if rested := s.LastErrorAt.Add(firstRest << min(s.FailedInARow-failuresToRest, doublings)); rested.After(s.WaitUntil) {
			return rested
		}
	}
	return s.WaitUntil
}

// note stores how a batch's calls went, and reports whether posts are to wait for the pause that one of them asked for.
func (r *Reader) note(ctx context.Context, calls []call) (waits bool, err error) {
	if len(calls) == 0 || r.unsaved {
		return false, nil
	}
	err = r.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		stored, err := findSettings(ctx, db.New(tx))
		if err != nil || stored == nil {
			return err
		}
		s := healthAfter(stored.TenantLlmSetting, calls, stored.Now)
		waits = holdsPosts(s)
		return db.New(tx).LlmNote(ctx, db.LlmNoteParams{
			Url: r.settings.Url, Model: r.settings.Model, FailedInARow: s.FailedInARow, Ru: s.LastError, En: s.LastErrorEn,
			LastErrorAt: s.LastErrorAt, LastSuccessAt: s.LastSuccessAt, WaitUntil: s.WaitUntil, WaitingSince: s.WaitingSince,
		})
	})
	return waits, err
}

// healthAfter takes the calls in the order in which they ended.
func healthAfter(s db.TenantLlmSetting, calls []call, now time.Time) db.TenantLlmSetting {
	if now.Sub(s.WaitUntil) > maxHold {
		s.WaitingSince = nil
	}
	var (
		pause  *callError
		silent int
		before = s.FailedInARow
	)
	for _, c := range calls {
		if c.failure == nil {
			s.FailedInARow, s.LastSuccessAt, s.WaitingSince, s.WaitUntil = 0, &now, nil, now
			continue
		}
		switch s.LastError, s.LastErrorEn, s.LastErrorAt = c.failure.text.RU, c.failure.text.EN, &now; {
		case !c.failure.later:
			s.FailedInARow++
		case pause == nil || c.failure.retryAfter > pause.retryAfter:
			s.FailedInARow, pause = 1, c.failure
		}
		if c.failure.silent {
			silent++
		}
	}
	// One call that hangs just after others were answered may be its post's fault. Otherwise the server has hung.
	answeredJustBefore := s.LastSuccessAt != nil && now.Sub(*s.LastSuccessAt) < time.Duration(s.TimeoutSeconds)*time.Second*5/4
	if silent > 1 || silent == 1 && !answeredJustBefore {
		s.FailedInARow = failuresToRest + before
	}
	if s.FailedInARow > failuresToRest { // a batch is one step towards a longer rest
		s.FailedInARow = max(failuresToRest, before+1)
	}
	if pause != nil {
		s.WaitingSince = cmp.Or(s.WaitingSince, &now)
		length := min(max(now.Sub(*s.WaitingSince), leastPause), usualPause)
		if pause.retryAfter > 0 {
			length = min(pause.retryAfter, mostPause)
		}
		s.WaitUntil = now.Add(length)
	}
	return s
}
