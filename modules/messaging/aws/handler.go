// Package aws speaks the wire that AWS's services share: Signature Version 4, the
// JSON and Query protocols, and error codes. It knows nothing of queues.
//
// A [Handler] checks a request's signature and hands the [Call] to the [Service]
// that it was signed for. The service has it decoded into the input struct of its
// action, runs it, and has the output struct encoded by the same [Protocol]. Those
// structs carry the member names of every protocol in their tags, and use [List],
// [Pairs] and [Entries] for collections, so each action is written once.
package aws

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/limits"
	"sluice/modules/messaging/aws/internal/sigv4"
	"sluice/modules/platform/httpserver"
	"sluice/modules/platform/operation"
)

// Keys finds the secret and the tenant of an access key.
type Keys interface {
	// Key fails with a fault of kind Unauthenticated when there is no such key, or it has expired.
	Key(ctx context.Context, accessKey string) (*identity.Key, error)
	// KeyUsed is told of a key whose signature held. It must not block.
	KeyUsed(key *identity.Key)
	// Anyone is the caller of every request to a development server, and nil on a real one.
	Anyone() *identity.Caller
}

// Config holds a handler's collaborators.
type Config struct {
	Keys Keys
	// Limits refuses a tenant that is suspended or too fast.
	Limits *limits.Service
	// DatabaseTime is the time by PostgreSQL's clock.
	DatabaseTime func() time.Time
	// Operations keeps the answers to calls with an operation id.
	Operations *operation.Store
	// PublicURL, which has no trailing slash, is the base of the URLs in answers. It may be empty.
	PublicURL string
	// TrustedProxies are those whose X-Forwarded headers a policy's conditions believe.
	TrustedProxies []netip.Prefix
	// OneRegion, if set, takes the place of the region that a request to a development server names.
	OneRegion string

	Logger  *slog.Logger
	Metrics prometheus.Registerer
}

// Handler serves AWS's APIs.
type Handler struct {
	config    Config
	services  map[string]*Service
	verifier  *sigv4.Verifier
	metrics   *metrics
	outageLog rate.Sometimes
}

// NewHandler returns a handler, and registers its metrics.
func NewHandler(config Config, services ...*Service) *Handler {
	h := &Handler{
		config: config, services: map[string]*Service{}, verifier: sigv4.NewVerifier(),
		metrics: newMetrics(config.Metrics, services), outageLog: rate.Sometimes{Interval: time.Second},
	}
	for _, service := range services {
		h.services[service.Name] = service
	}
	return h
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := Call{Writer: w, Request: r, Protocol: ProtocolOf(r), Action: unknownAction, handler: h, body: getBuffer(), started: time.Now()}
	if err := h.authenticate(r.Context(), &c); err != nil {
		putBuffer(c.body)
		httpserver.NameAction(w, c.Action.Name)
		c.Finish(r.Context(), err)
		return
	}
	c.service.Serve(r.Context(), c)
}

// authenticate reads the body only for a known key with a fresh signature.
func (h *Handler) authenticate(ctx context.Context, c *Call) error {
	if anyone := h.config.Keys.Anyone(); anyone != nil {
		return h.admitAnyone(ctx, c, anyone)
	}
	signature, err := sigv4.Parse(c.Request, time.Now())
	if err != nil { // when the two clocks differ, either may be the one that is wrong
		if second, failure := sigv4.Parse(c.Request, h.config.DatabaseTime()); failure == nil {
			signature, err = second, nil
		}
	}
	if errors.Is(err, sigv4.ErrUnsigned) && isBareGet(c.Request) {
		return errNoAction
	} else if err != nil {
		return signatureError(err)
	}
	if c.service = h.services[signature.Service]; c.service == nil {
		return notOffered(signature.Service)
	}
	key, err := h.config.Keys.Key(ctx, signature.AccessKey)
	if errors.Is(err, identity.ErrUnknownKey) {
		return errUnknownKey
	} else if err != nil {
		return err
	}
	httpserver.SetTenant(ctx, key.Tenant.ID)
	if err := readBody(c.body, c.Request); err != nil {
		return err
	}
	if err := h.verifier.Verify(c.Request, &signature, key.Secret, c.body.Bytes()); err != nil {
		return signatureError(err)
	}
	h.config.Keys.KeyUsed(key)
	c.Caller, c.SignedRegion = key.Caller(), signature.Region
	c.Caller.Peer = httpserver.PeerOf(c.Request, h.config.TrustedProxies)
	return h.config.Limits.AdmitRequest(key.Tenant)
}

func notOffered(service string) error {
	return invalidAction("Sluice does not offer the service %.40q. It offers sqs, sns, and GetCallerIdentity of sts.", service)
}

// Refuse answers a request that never reached a [Handler] with an error in the
// request's own protocol. The status is 400, 403, 500 or 503.
func Refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	code := codeInternalFailure
	switch status {
	case http.StatusBadRequest:
		code = codeInvalidParameter
	case http.StatusForbidden:
		code = codeAccessDenied
	case http.StatusServiceUnavailable:
		code = codeServiceUnavailable
	}
	writeErrorEarly(w, r, ProtocolOf(r), Failure{ErrorShape: errorShapes[code], Message: message})
}
