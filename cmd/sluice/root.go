package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/urfave/cli/v3"

	"sluice/modules/accounts/identity"
	"sluice/modules/app"
	"sluice/modules/platform/config"
	"sluice/modules/platform/telemetry"
)

func run(ctx context.Context, args []string) error {
	if err := config.LoadDotEnv(".env"); err != nil {
		return err
	}
	return rootCommand().Run(ctx, args)
}

func rootCommand() *cli.Command {
	root := &cli.Command{
		Name:    "sluice",
		Usage:   "a durable, multi-tenant Amazon SQS on PostgreSQL",
		Version: app.Version(),
		Flags:   config.Flags(),
		Commands: []*cli.Command{
			serveCommand(),
			devCommand(),
			applyCommand(),
			copyCommand(),
			migrateCommand(),
			backupCommand(),
			restoreCommand(),
			tenantCommand(),
			userCommand(),
			credentialsCommand(),
			psqlCommand(),
			keyCommand(),
			auditCommand(),
			importCommand(),
			benchCommand(),
			schemaCommand(),
			versionCommand(),
		},
		EnableShellCompletion: true,
		ExitErrHandler:        func(context.Context, *cli.Command, error) {}, // exiting is main's job
	}
	_ = root.Walk(func(cmd *cli.Command) error {
		cmd.OnUsageError = func(_ context.Context, cmd *cli.Command, err error, _ bool) error { return usageError(cmd, err) }
		if cmd.Action == nil {
			cmd.Action = chooseSubcommand
		}
		return nil
	})
	return root
}

// usageError points to the help without printing it, which would bury the cause.
func usageError(cmd *cli.Command, err error) error {
	return fmt.Errorf("%w (see %q)", err, cmd.FullName()+" --help")
}

func chooseSubcommand(_ context.Context, cmd *cli.Command) error {
	switch {
	case cmd.Args().Present():
		return usageError(cmd, fmt.Errorf("unknown command %q", cmd.Args().First()))
	case cmd == cmd.Root():
		return cli.ShowRootCommandHelp(cmd)
	default:
		return cli.ShowSubcommandHelp(cmd)
	}
}

// atMostArgs refuses the arguments past the first n.
func atMostArgs(n int) cli.BeforeFunc {
	return func(ctx context.Context, cmd *cli.Command) (context.Context, error) {
		if cmd.NArg() > n {
			return ctx, usageError(cmd, fmt.Errorf("unexpected argument %q", cmd.Args().Get(n)))
		}
		return ctx, nil
	}
}

// withDatabase runs a command beside the database, which it starts if need be.
func withDatabase(ctx context.Context, cmd *cli.Command, presence app.Presence, fn func(*app.Database) error) error {
	settings, err := config.Load(cmd)
	if err != nil {
		return err
	}
	database, err := app.OpenDatabase(ctx, settings, presence, commandLogger(cmd, settings), nil)
	if err != nil {
		return err
	}
	return errors.Join(fn(database), database.Close())
}

// commandLogger keeps routine lines out of a command's output, which is its result.
func commandLogger(cmd *cli.Command, settings *config.Config) *slog.Logger {
	return telemetry.NewLogger(cmd.Root().ErrWriter, settings.LogFormat, max(settings.LogLevel, slog.LevelWarn))
}

// withTenant is withDatabase for a command on one tenant.
func withTenant(ctx context.Context, cmd *cli.Command, idOrName string, fn func(*app.Database, *identity.Tenant) error) error {
	return withDatabase(ctx, cmd, app.MustExist, func(database *app.Database) error {
		tenant, err := database.FindTenant(ctx, idOrName)
		if err != nil {
			return err
		}
		return fn(database, tenant)
	})
}

func tenantFlag() cli.Flag {
	return &cli.StringFlag{Name: "tenant", Value: app.DefaultTenant, Usage: "the tenant's `id or name`"}
}
