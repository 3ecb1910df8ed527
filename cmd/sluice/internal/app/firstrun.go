package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"sluice/modules/identity"
	"sluice/modules/platform/fault"
)

const (
	// DefaultTenant is the tenant that the first run creates.
	DefaultTenant = "default"
	// DefaultLogin is that tenant's first user.
	DefaultLogin = "admin"
	// DefaultRegion is for clients that insist on a region; Sluice accepts any.
	DefaultRegion = "us-east-1"
)

// FirstRun is what a new operator needs to know.
type FirstRun struct {
	URL   string
	Login string
	// Password is empty when the operator chose it.
	Password string
}

// RandomPassword returns 130 random bits that are easy to type.
func RandomPassword() string { return strings.ToLower(rand.Text()) }

// firstRun creates the default tenant and its user, once in the database's life.
func (a *App) firstRun(ctx context.Context, announce func(FirstRun)) error {
	first := FirstRun{URL: a.publicURL(), Login: DefaultLogin}
	if a.config.AdminPassword == "" {
		first.Password = RandomPassword()
	}
	// A signal must not come between the commit and the only showing of the password.
	key, err := a.Identity.EnsureTenant(context.WithoutCancel(ctx), identity.NewTenant{
		Name: DefaultTenant, Login: DefaultLogin, Password: cmp.Or(a.config.AdminPassword, first.Password),
	})
	switch {
	case fault.Is(err, fault.Conflict):
		a.logger.InfoContext(ctx, "not creating the default tenant: another tenant has the login "+DefaultLogin)
	case fault.Is(err, fault.Invalid):
		return fmt.Errorf("SLUICE_ADMIN_PASSWORD: %w", err)
	case err != nil:
		return fmt.Errorf("create the default tenant: %w", err)
	case key != nil && announce != nil:
		announce(first)
	}
	return nil
}
