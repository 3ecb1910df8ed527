package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"sluice/modules/accounts/identity"
	"sluice/modules/app"
	"sluice/modules/messaging/manifest"
)

func applyCommand() *cli.Command {
	return &cli.Command{
		Name:        "apply",
		Usage:       "create or update the queues and topics that a YAML file names",
		ArgsUsage:   "FILE",
		Description: "It deletes nothing, and the file takes effect whole or not at all. - is standard input.",
		Flags:       []cli.Flag{tenantFlag(), &cli.BoolFlag{Name: "dry-run", Usage: "check the file and list its changes, but make none"}},
		Before:      atMostArgs(1),
		Action:      applyFile,
	}
}

func applyFile(ctx context.Context, cmd *cli.Command) error {
	if !cmd.Args().Present() {
		return usageError(cmd, errors.New("name the file to apply"))
	}
	path := cmd.Args().First()
	file, err := readManifest(path)
	if err != nil {
		return err
	}
	return withQueues(ctx, cmd, func(target manifest.Target) error {
		changes, err := target.Apply(ctx, file, cmd.Bool("dry-run"))
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case len(changes) == 0:
			changes = []string{"nothing to change"}
		case cmd.Bool("dry-run"):
			changes = append(changes, "dry run: nothing was changed")
		}
		return printLines(cmd.Root().Writer, changes)
	})
}

func readManifest(path string) (file *manifest.File, err error) {
	source := os.Stdin
	if path != "-" {
		if source, err = os.Open(path); err != nil {
			return nil, err
		}
		defer source.Close()
	}
	if file, err = manifest.Parse(source); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// withQueues is withTenant for a command on the queues and topics of its --tenant.
func withQueues(ctx context.Context, cmd *cli.Command, fn func(manifest.Target) error) error {
	return withTenant(ctx, cmd, cmd.String("tenant"), func(database *app.Database, tenant *identity.Tenant) error {
		return database.WithQueues(ctx, tenant, fn)
	})
}

func printLines(w io.Writer, lines []string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}
