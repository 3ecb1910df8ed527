package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"sluice/modules/accounts/identity"
	"sluice/modules/app"
)

func distributeCommand() *cli.Command {
	return &cli.Command{
		Name: "distribute", ArgsUsage: "[ID_OR_NAME]", Usage: "move a tenant, or all that are still on the coordinator, to Citus's workers",
		Description: "The tenants go one at a time. Each one's requests wait, or are refused as retryable, while its rows are copied.",
		Before:      atMostArgs(1), Action: distributeTenants,
	}
}

func distributeTenants(ctx context.Context, cmd *cli.Command) error {
	return withDatabase(ctx, cmd, app.MustExist, func(database *app.Database) error {
		if _, err := database.Migrate(ctx); err != nil {
			return err
		}
		tenants, err := database.Tenants(ctx)
		if err == nil && cmd.Args().Present() {
			tenants = make([]*identity.Tenant, 1)
			tenants[0], err = database.FindTenant(ctx, cmd.Args().First())
		}
		if err != nil {
			return err
		}
		for i, tenant := range tenants {
			outcome := "was on a worker already"
			if moved, err := database.Distribute(ctx, tenant.ID); err != nil {
				return fmt.Errorf("tenant %q: %w", tenant.Name, err)
			} else if moved {
				outcome = "is on a worker now"
			}
			fmt.Fprintf(cmd.Root().Writer, "%d/%d %q (%s) %s\n", i+1, len(tenants), tenant.Name, tenant.ID, outcome)
		}
		return nil
	})
}
