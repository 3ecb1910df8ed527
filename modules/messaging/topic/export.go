package topic

import (
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/accounts/transfer"
	"sluice/modules/platform/postgres"
)

// Exported is a topic in a tenant's export.
type Exported struct {
	Name          string                 `json:"name"`
	Region        string                 `json:"region"`
	Attributes    map[string]string      `json:"attributes"`
	Tags          map[string]string      `json:"tags"`
	Subscriptions []ExportedSubscription `json:"subscriptions"`
}

// ExportedSubscription is a subscription in an export.
type ExportedSubscription struct {
	ID         uuid.UUID         `json:"id"`
	Endpoint   string            `json:"endpoint"`
	Principal  string            `json:"principal"`
	Attributes map[string]string `json:"attributes"`
}

// Export emits every topic with its subscriptions, whatever their policies say.
func (s *Service) Export(ctx context.Context, tenant *identity.Tenant, emit func(Exported) error) error {
	c := identity.Operator(tenant)
	return s.Summaries(ctx, c, "", Ref{}, func(summary Summary) error {
		record := Exported{Name: summary.Name, Region: summary.Region, Subscriptions: []ExportedSubscription{}}
		err := read(ctx, c, actDescribe, summary.Ref, func(ctx context.Context, conn postgres.Conn, t *topic) error {
			all, err := t.subscriptions(ctx, conn, c, actDescribe)
			record.Attributes, record.Tags = t.attributes, t.tags
			for _, found := range all {
				record.Subscriptions = append(record.Subscriptions, ExportedSubscription{found.ID, found.Queue.ARN(), found.Principal, found.Settings})
			}
			return err
		})
		if errors.Is(err, ErrNoTopic) { // deleted meanwhile
			return nil
		} else if err != nil {
			return err
		}
		return emit(record)
	})
}

// Transfer refuses a topic whose ARN is another account's. Its subscriptions may well name such queues.
func Transfer() transfer.Part {
	return transfer.Part{Rules: []transfer.Rule{{Table: "Topics", Import: func(im *transfer.Import, row transfer.Row) error {
		if !strings.HasSuffix(row.Text("Arn"), ":"+im.Tenant.AccountID+":"+row.Text("Name")) {
			return transfer.Invalid("the ARN %.300q is not that of a topic in the account %s", row.Text("Arn"), im.Tenant.AccountID)
		}
		return nil
	}}}}
}
