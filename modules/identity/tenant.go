package identity

import (
	"github.com/google/uuid"

	"sluice/modules/platform/postgres"
)

// Tenant is a customer: the owner of a schema, and of everything in it.
type Tenant struct {
	ID        uuid.UUID
	Name      string
	AccountID string // twelve digits, as in queue URLs and ARNs
	MaxQueues int
	Scope     *postgres.Scope
}
