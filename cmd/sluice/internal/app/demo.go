package app

import (
	"context"
	"fmt"

	"sluice/modules/identity"
)

// demoName names both the demo tenant and its user.
const demoName = "demo"

// seedDemo creates the demo tenant, once in the database's life. Nothing in it calls an outside service.
func (a *App) seedDemo(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx) // there is no second chance to finish
	password := RandomPassword()
	key, err := a.Identity.EnsureTenant(ctx, identity.NewTenant{Name: demoName, Login: demoName, Password: password})
	if err != nil {
		return fmt.Errorf("SLUICE_DEMO: create the demo tenant: %w", err)
	}
	if key == nil {
		return nil
	}
	// A warning, so that no log level short of error hides it.
	a.logger.WarnContext(ctx, "created the demo tenant; its credentials are logged only now",
		"tenant", demoName, "account_id", key.Tenant.AccountID,
		"access_key", key.AccessKey, "secret_key", key.Secret, "login", demoName, "password", password)
	// The queues come last, or every sample card would be sent to the one tagged "out".
	if err := a.fillDemoBoards(ctx, key.Tenant.Scope); err != nil {
		return fmt.Errorf("SLUICE_DEMO: create the sample cards: %w", err)
	}
	if err := a.fillDemoQueues(ctx, key.Tenant); err != nil {
		return fmt.Errorf("SLUICE_DEMO: create the sample queues: %w", err)
	}
	return nil
}
