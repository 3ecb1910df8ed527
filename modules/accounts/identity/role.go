package identity

import (
	"slices"

	"sluice/modules/platform/i18n"
)

// The roles that a user, a key or an outside login may have. SQS calls need none.
const (
	RoleAdmin     = "admin"      // manages the tenant's keys and users
	RolePIIViewer = "pii-viewer" // sees personal data unmasked
	RoleReadOnly  = "read-only"  // looks and changes nothing
)

// Roles is a set of roles, in the order above.
type Roles []string

// AllRoles returns the roles that give full rights, which a tenant's first user and first key have.
func AllRoles() Roles { return Roles{RoleAdmin, RolePIIViewer} }

// Has reports whether role is in the set.
func (r Roles) Has(role string) bool { return slices.Contains(r, role) }

// Covers reports whether every one of others is in the set.
func (r Roles) Covers(others Roles) bool {
	return !slices.ContainsFunc(others, func(role string) bool { return !r.Has(role) })
}

// Manages reports whether the holder can change the tenant's keys and users.
func (r Roles) Manages() bool { return r.Has(RoleAdmin) && !r.Has(RoleReadOnly) }

// widens reports whether r allows anything that before does not.
func (r Roles) widens(before Roles) bool {
	return !append(Roles{RoleReadOnly}, before...).Covers(r) || before.Has(RoleReadOnly) && !r.Has(RoleReadOnly)
}

// grant checks that the holder of r may hand out the wanted roles, and returns them as a set.
// [RoleReadOnly] only takes away, so it is anyone's to give.
func (r Roles) grant(wanted Roles) (Roles, error) {
	known := append(AllRoles(), RoleReadOnly)
	for _, role := range wanted {
		switch {
		case !known.Has(role):
			return nil, invalidInput(i18n.T("roles: допустимы только %q, %q и %q, а не %.40q.", "roles may only hold %q, %q and %q, not %.40q.").
				With(RoleAdmin, RolePIIViewer, RoleReadOnly, role))
		case role != RoleReadOnly && !r.Has(role):
			return nil, forbidden(i18n.T("Нельзя выдать роль %s, которой нет у вас.", "You cannot grant the role %s, which you do not have.").With(role))
		}
	}
	return slices.DeleteFunc(known, func(role string) bool { return !wanted.Has(role) }), nil
}
