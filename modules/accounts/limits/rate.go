package limits

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

// reportInterval is how often a node tells the others what it has let in.
const reportInterval = 100 * time.Millisecond

// throttledError is a fault that also says when to come back.
type throttledError struct{ maxRate int }

func (e throttledError) Error() string           { return e.Unwrap().Error() }
func (throttledError) RetryAfter() time.Duration { return time.Second }

func (e throttledError) Unwrap() error {
	return fault.Translated(fault.Throttled, "RequestThrottled",
		i18n.T("Организации разрешено не больше %d запросов в секунду (max_rate).", "This tenant may make %d requests a second (max_rate).").With(e.maxRate))
}

// AdmitRequest counts a request, and refuses it if the tenant is suspended or past its rate.
func (s *Service) AdmitRequest(tenant *identity.Tenant) error {
	if err := tenant.Active(); err != nil || s == nil || tenant.MaxRate == 0 {
		return err
	}
	b := s.requests.bucketOf(tenant)
	if !b.Allow() {
		return throttledError{tenant.MaxRate}
	}
	s.requests.report(tenant.ID, b, 1)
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
	b, started := s.pushes.bucketOf(tenant), min(started, tenant.MaxRate)
	s.pushes.report(id, b, started)
	return tenant.MaxRate, b.WaitN(ctx, started)
}

// FollowOtherNodes has what they let in count on this node too.
func (s *Service) FollowOtherNodes() {
	for _, a := range []*allowance{&s.requests, &s.pushes} {
		a.bus.Subscribe(a.topic, a.charge)
	}
}

// allowance holds tenants to a rate over all nodes. Each node keeps a tenant's whole bucket, and also takes from it
// what the others report. So no node has a share that could go unused, and a lost report only lets a little more in.
type allowance struct {
	bus     *postgres.Bus
	topic   string
	buckets sync.Map // tenant id → *bucket
}

// bucket holds a second's worth.
type bucket struct {
	*rate.Limiter

	unreported atomic.Int64
}

func (a *allowance) bucketOf(tenant *identity.Tenant) *bucket {
	for {
		found, ok := a.buckets.Load(tenant.ID)
		if ok && found.(*bucket).Burst() == tenant.MaxRate {
			return found.(*bucket)
		}
		fresh := &bucket{Limiter: rate.NewLimiter(rate.Limit(tenant.MaxRate), tenant.MaxRate)}
		if ok {
			a.buckets.CompareAndSwap(tenant.ID, found, fresh)
		} else {
			a.buckets.LoadOrStore(tenant.ID, fresh)
		}
	}
}

// report tells the other nodes soon. All tenants' reports fall due at the same moments, and so share a notification.
func (a *allowance) report(id uuid.UUID, b *bucket, taken int) {
	if taken > 0 && b.unreported.Add(int64(taken)) == int64(taken) {
		time.AfterFunc(time.Until(time.Now().Truncate(reportInterval).Add(reportInterval)), func() {
			// The time keeps two equal reports from merging into one.
			a.bus.Publish(a.topic, fmt.Sprintf("%s/%d/%d", id, b.unreported.Swap(0), time.Now().UnixMilli()%10_000))
		})
	}
}

// charge takes another node's report from a bucket, which may go up to two seconds into debt.
func (a *allowance) charge(report string) {
	parts := strings.Split(report, "/")
	id, err := uuid.Parse(parts[0])
	found, ok := a.buckets.Load(id)
	if err != nil || !ok || len(parts) < 2 {
		return
	}
	b := found.(*bucket)
	taken, _ := strconv.Atoi(parts[1]) // none, then
	for ; taken > 0 && b.Tokens() > -float64(b.Burst()); taken -= b.Burst() {
		b.ReserveN(time.Now(), min(taken, b.Burst()))
	}
}
