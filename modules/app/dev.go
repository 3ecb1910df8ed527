package app

import (
	"context"
	"fmt"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/manifest"
	"sluice/modules/platform/postgres"
)

// DevAccount is the account id of a development server's one tenant.
const DevAccount = "000000000000"

// Dev makes a server one for development, which lets anyone in. Only the command "sluice dev" sets it: no setting leads here.
type Dev struct {
	// Keep is the folder of its data. Without one, the data is thrown away.
	Keep string
	// File, if set, is applied before the first request. Errors call it FileName.
	File     *manifest.File
	FileName string
}

// oneRegion serves every request, whichever it is signed for, when the file does not say where its queues are.
func (d *Dev) oneRegion() string {
	if d == nil || d.File == nil || d.File.Region != "" {
		return ""
	}
	return DefaultRegion
}

func ensureDevTenant(ctx context.Context, service *identity.Service) (*identity.Tenant, error) {
	if _, err := service.EnsureTenant(ctx, identity.NewTenant{Name: DefaultTenant, AccountID: DevAccount, MaxQueues: new(100_000)}); err != nil {
		return nil, err
	}
	return service.TenantByAccount(ctx, DevAccount)
}

// firstRunDev takes the place of [App.firstRun].
func (a *App) firstRunDev(ctx context.Context) error {
	tenant, err := ensureDevTenant(ctx, a.Identity)
	if err != nil {
		return err
	}
	if a.Identity.LetAnyoneActFor(tenant); a.dev.File == nil {
		return nil
	}
	if _, err := a.target(tenant).Apply(ctx, a.dev.File, false); err != nil {
		return fmt.Errorf("%s: %w", a.dev.FileName, err)
	}
	return nil
}

// checkNotDev keeps a real server from a database that anyone could write to. Its folder is checked before it is opened; this is for DATABASE_URL.
func (d *Database) checkNotDev(ctx context.Context) error {
	return d.Control().Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		var isDev bool
		if err := conn.QueryRow(ctx, `SELECT current_setting('`+devParameter+`', true) IS NOT NULL`).Scan(&isDev); err != nil || !isDev {
			return err
		}
		return fmt.Errorf("DATABASE_URL leads to %w", errDevData)
	})
}
