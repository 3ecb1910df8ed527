package limits

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

// throttledError is a fault that also says when to come back.
type throttledError struct{ maxRate int }

func (e throttledError) Error() string           { return e.Unwrap().Error() }
func (throttledError) RetryAfter() time.Duration { return time.Second }

func (e throttledError) Unwrap() error {
	return fault.Translated(fault.Throttled, "RequestThrottled",
		i18n.T("Организации разрешено не больше %d запросов в секунду (max_rate).", "This tenant may make %d requests a second (max_rate).").With(e.maxRate))
}

// AdmitRequest counts a request on this node, and refuses it if the tenant is suspended or past its rate.
func (s *Service) AdmitRequest(tenant *identity.Tenant) error {
	if err := tenant.Active(); err != nil || s == nil || tenant.MaxRate == 0 {
		return err
	}
	if !limiterOf(&s.requests, tenant).Allow() {
		return throttledError{tenant.MaxRate}
	}
	return nil
}

// PacePushes counts the pushes that were just started, waits until the tenant's rate allows more, and says how many may go
// at once. Pushes have an allowance of their own, so that a backlog of them does not shut the tenant's requests out.
func (s *Service) PacePushes(ctx context.Context, id uuid.UUID, started int) (most int, _ error) {
	if s == nil {
		return math.MaxInt, nil
	}
	tenant, err := s.active(ctx, nil, id)
	if err != nil || tenant.MaxRate == 0 {
		return math.MaxInt, err
	}
	return tenant.MaxRate, limiterOf(&s.pushes, tenant).WaitN(ctx, min(started, tenant.MaxRate))
}

// limiterOf returns a bucket that holds a second's worth.
func limiterOf(limiters *sync.Map, tenant *identity.Tenant) *rate.Limiter {
	found, ok := limiters.Load(tenant.ID)
	if !ok {
		found, _ = limiters.LoadOrStore(tenant.ID, rate.NewLimiter(rate.Limit(tenant.MaxRate), tenant.MaxRate))
	}
	limiter := found.(*rate.Limiter)
	if limiter.Burst() != tenant.MaxRate {
		limiter = rate.NewLimiter(rate.Limit(tenant.MaxRate), tenant.MaxRate)
		limiters.Store(tenant.ID, limiter)
	}
	return limiter
}
