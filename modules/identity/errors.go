package identity

import "sluice/modules/platform/fault"

// The errors that callers may want to tell apart.
var (
	ErrNoTenant   = fault.New(fault.NotFound, "tenant_not_found", "There is no such tenant.")
	ErrNoUser     = fault.New(fault.NotFound, "user_not_found", "There is no such user.")
	ErrNoKey      = fault.New(fault.NotFound, "key_not_found", "The tenant has no such access key.")
	ErrUnknownKey = fault.New(fault.Unauthenticated, "invalid_credentials", "The access key or its secret is wrong.")
	ErrLastAdmin  = fault.New(fault.Conflict, "last_admin", "This is the tenant's last admin; add another first.")
)

var (
	errBusy         = fault.New(fault.Unavailable, "unavailable", "The server is too busy; try again.")
	errEmailInUse   = fault.New(fault.Conflict, "email_in_use", "The email is already in use.")
	errBootstrapped = fault.New(fault.Conflict, "already_created", "The tenant has already been created.")
)

// conflicts explains each unique constraint, by its name.
var conflicts = map[string]error{
	"access_keys_unique":        fault.New(fault.Conflict, "access_key_in_use", "The access key is already in use."),
	"tenants_account_id_unique": fault.New(fault.Conflict, "account_id_in_use", "The account id is already in use."),
	"users_login_unique":        fault.New(fault.Conflict, "login_in_use", "The login is already in use."),
	"tenants_email_unique":      errEmailInUse,
	"bootstraps_name_unique":    errBootstrapped,
}

func invalid(format string, args ...any) error {
	return fault.New(fault.Invalid, "invalid", format, args...)
}
