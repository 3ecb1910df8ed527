// Package topic keeps topics and their subscriptions in a tenant's schema, with SNS's rules.
//
// A publish finds its subscribers in memory (catalog.go), and the queue service stores a copy for each in
// one transaction. That transaction also checks the topic's version, so a subscription that another
// node has just made is never missed. Every method takes its caller, and access.go decides.
package topic

import (
	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"sluice/modules/messaging/queue"
	"sluice/modules/platform/cache"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/operation"
	"sluice/modules/platform/postgres"
)

// Usage counts what tenants are billed for.
type Usage interface {
	// Record must not block.
	Record(tenantID uuid.UUID, action string, messages, bytes int)
}

// Config holds what a Service depends on.
type Config struct {
	DB         *postgres.DB
	Queues     *queue.Service
	Operations *operation.Store
	// Usage is told of what a topic delivers to another tenant's queue, whose owner pays as for a send.
	Usage Usage
}

// Service is the one way to topics, for every edge.
type Service struct {
	config  Config
	catalog *cache.Cache[catalogKey, *route]
}

// New returns a running service.
func New(config Config) *Service {
	s := &Service{config: config}
	s.catalog = cache.New(cache.Config[catalogKey, *route]{
		DB: config.DB, Topic: "topics", Load: s.loadRoute, MaxWeight: catalogBytes, Weigh: func(r *route) int { return r.bytes },
	})
	s.catalog.Listen()
	config.Queues.OnCreate.Add(s.outdateSubscribed)
	config.Queues.OnDelete.Add(s.outdateSubscribed)
	return s
}

// Close stops the service's goroutines.
func (s *Service) Close() { s.catalog.Close() }

// The codes of the errors that the service returns, beside the queue service's. They are SNS's names for them.
const (
	CodeNotFound              = "NotFound"
	CodeInvalidParameter      = "InvalidParameter"
	CodeParameterValueInvalid = "ParameterValueInvalid"
	CodeTopicLimit            = "TopicLimitExceeded"
	CodeSubscriptionLimit     = "SubscriptionLimitExceeded"
	CodeFilterLimit           = "FilterPolicyLimitExceeded"
)

// What does not exist.
var (
	ErrNoTopic        = fault.Translated(fault.NotFound, CodeNotFound, i18n.T("Топик не существует", "Topic does not exist"))
	ErrNoSubscription = fault.Translated(fault.NotFound, CodeNotFound, i18n.T("Подписка не существует", "Subscription does not exist"))
)

// Invalid is AWS's sentence for a bad parameter.
func Invalid(format string, args ...any) error {
	return fault.New(fault.Invalid, CodeInvalidParameter, "Invalid parameter: "+format, args...)
}

func decodeMap(stored []byte) (values map[string]string, err error) {
	err = json.Unmarshal(stored, &values)
	return values, err
}

func encodeMap(values map[string]string) string {
	encoded, _ := json.Marshal(values) // checked text always encodes, and nil as {}
	return string(encoded)
}
