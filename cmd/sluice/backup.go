package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"sluice/modules/app"
	"sluice/modules/platform/config"
	"sluice/modules/platform/postgres/backup"
)

func backupCommand() *cli.Command {
	return &cli.Command{
		Name: "backup", ArgsUsage: "FILE", Usage: "write a consistent copy of the database, also while it serves",
		Description: "FILE is replaced only by a whole backup; - is standard output. The master key is not in it: keep that apart.",
		Before:      atMostArgs(1), Action: takeBackup,
	}
}

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", ArgsUsage: "FILE", Usage: "put a backup into an empty data folder or database",
		Description: "The master key comes from SLUICE_MASTER_KEY, or master.key in the data folder. The key and the file are checked first.",
		Before:      atMostArgs(1), Action: restoreBackup,
	}
}

func takeBackup(ctx context.Context, cmd *cli.Command) error {
	path := cmd.Args().First()
	if path == "" {
		return usageError(cmd, errors.New("name the file to write"))
	}
	return withDatabase(ctx, cmd, app.MustExist, func(database *app.Database) error {
		var (
			steps    progressSteps
			manifest backup.Manifest
		)
		write := func(w io.Writer) (err error) {
			defer steps.clear()
			manifest, err = database.Backup(ctx, w, steps.begin)
			return err
		}
		if path == "-" {
			return write(cmd.Root().Writer)
		}
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not an ordinary file: name one, or - for standard output", path)
		}
		if err := config.StreamPrivate(path, write); err != nil {
			return fmt.Errorf("no backup was written to %s: %w", path, err)
		}
		_, err := fmt.Fprintf(cmd.Root().Writer, "Wrote %s: %s. The master key is not in it: keep that apart.\n", path, describeBackup(manifest))
		return err
	})
}

func restoreBackup(ctx context.Context, cmd *cli.Command) error {
	path := cmd.Args().First()
	if path == "" {
		return usageError(cmd, errors.New("name the backup"))
	}
	settings, err := config.Load(cmd)
	if err != nil {
		return err
	}
	var steps progressSteps
	manifest, err := app.Restore(ctx, settings, commandLogger(cmd, settings), path, steps.begin)
	if steps.clear(); err != nil {
		return fmt.Errorf("nothing was restored from %s: %w", path, err)
	}
	_, err = fmt.Fprintf(cmd.Root().Writer, "Restored %s: %s. Start Sluice with the same master key.\n", path, describeBackup(manifest))
	return err
}

func describeBackup(m backup.Manifest) string {
	return fmt.Sprintf("the database as of %s (tenants: %d)", m.TakenAt.UTC().Format(time.RFC3339), m.Tenants)
}
