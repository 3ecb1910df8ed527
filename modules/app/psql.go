package app

import (
	"context"
	"os/exec"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres"
	"sluice/modules/platform/postgres/embedded"
)

// Psql returns psql with the tenant's schema first on its search_path, and closes the pool, since psql may stay open
// for hours. The tenant may be missing unless it is required: such a database is one that needs looking into.
func (d *Database) Psql(ctx context.Context, idOrName string, required bool, args []string) (*exec.Cmd, error) {
	searchPath := "control,public"
	switch tenant, err := d.FindTenant(ctx, idOrName); {
	case err == nil:
		searchPath = tenant.Schema() + "," + searchPath
	case required || !fault.Is(err, fault.NotFound):
		return nil, err
	}
	program, err := embedded.FindPsql(ctx, d.Config.PostgresBin)
	if err != nil {
		return nil, err
	}
	d.DB.Close()
	return postgres.ClientCommand(context.WithoutCancel(ctx), program, d.DirectURL, searchPath, args...)
}
