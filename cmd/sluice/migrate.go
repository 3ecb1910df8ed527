package main

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"sluice/modules/app"
	"sluice/modules/platform/config"
	"sluice/modules/platform/postgres"
)

func migrateCommand() *cli.Command {
	return &cli.Command{
		Name:  "migrate",
		Usage: "migrate the shared schemas and every tenant's",
		Commands: []*cli.Command{
			{Name: "up", Usage: "apply pending migrations; safe from several nodes at once", Before: atMostArgs(0), Action: migrateUp},
			{Name: "status", Usage: "show how far each schema is migrated", Before: atMostArgs(0), Action: migrateStatus},
			{
				Name: "postgres", Usage: "move the embedded database to the newest major version of PostgreSQL that is installed",
				Description: "Stop Sluice first. Both versions must be installed, and the disk needs room for a backup and a second copy. The old cluster is kept.",
				Flags:       []cli.Flag{&cli.StringFlag{Name: "old-bin", Usage: "the old version's bin `folder`", DefaultText: "searched for"}},
				Before:      atMostArgs(0), Action: migratePostgres,
			},
		},
	}
}

func migrateUp(ctx context.Context, cmd *cli.Command) error {
	return withDatabase(ctx, cmd, app.CreateIfMissing, func(database *app.Database) error {
		tenants, err := database.Migrate(ctx)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.Root().Writer, "Every schema is up to date. Tenants migrated: %d.\n", tenants)
		return err
	})
}

func migratePostgres(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.Load(cmd)
	if err != nil {
		return err
	}
	var steps progressSteps
	moved, err := app.UpgradePostgres(ctx, settings, commandLogger(cmd, settings), cmd.String("old-bin"), steps.begin)
	if steps.clear(); err != nil {
		return err
	}
	report := fmt.Sprintf("The database is on PostgreSQL %d, and no newer version was found.", moved.From)
	if moved.Previous != "" {
		report = fmt.Sprintf("Moved the database from PostgreSQL %d to %d. The old cluster is in %s: copy any tuning of yours from its postgresql.conf, "+
			"and delete it once Sluice serves.", moved.From, moved.To, moved.Previous)
	}
	_, err = fmt.Fprintln(cmd.Root().Writer, report)
	return err
}

func migrateStatus(ctx context.Context, cmd *cli.Command) error {
	return withDatabase(ctx, cmd, app.CreateIfMissing, func(database *app.Database) error {
		versions, err := database.SharedVersions(ctx)
		if err != nil {
			return err
		}
		tenants, err := database.Tenants(ctx)
		if err != nil {
			return err
		}

		table := tabwriter.NewWriter(cmd.Root().Writer, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "SCHEMA\tTENANT\tVERSION\tLATEST\tSTATE")
		row := func(schema, tenant string, current, latest int64) {
			fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\n", schema, tenant, current, latest, migrationState(current, latest))
		}
		for _, version := range versions {
			row(version.Schema, "-", version.Current, version.Latest)
		}
		latest := postgres.LatestTenantVersion()
		for _, tenant := range tenants {
			row(tenant.Schema(), tenant.Name, tenant.SchemaVersion, latest)
		}
		return table.Flush()
	})
}

func migrationState(current, latest int64) string {
	switch {
	case current < latest:
		return "pending"
	case current > latest:
		return "newer than this binary"
	default:
		return "up to date"
	}
}
