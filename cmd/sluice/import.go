package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"sluice/modules/accounts/identity"
	"sluice/modules/app"
	"sluice/modules/leads/sources"
	"sluice/modules/platform/i18n"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "feed a file's posts to the pipeline",
		ArgsUsage: "FILE",
		Description: "FILE is Telegram Desktop's export (result.json, messages.html or their folder), JSON Lines, CSV or .xlsx; - is standard input.\n" +
			"The posts are queued, and a running server turns them into cards.",
		Flags: []cli.Flag{
			tenantFlag(),
			&cli.BoolFlag{Name: "keep-old", Aliases: []string{"keepOld"}, Usage: "take posts older than archiveAfterDays too"},
			&cli.StringFlag{Name: "charset", Usage: "the file's `charset`, such as windows-1251 (default: UTF-8)"},
		},
		Before: atMostArgs(1),
		Action: importFile,
	}
}

func importFile(ctx context.Context, cmd *cli.Command) error {
	if !cmd.Args().Present() {
		return usageError(cmd, errors.New("name the file to import"))
	}
	path := cmd.Args().First()
	files, err := findImportFiles(path)
	if err != nil {
		return err
	}
	defer files.close()

	return withTenant(ctx, cmd, cmd.String("tenant"), func(database *app.Database, tenant *identity.Tenant) error {
		bar := newProgressBar("importing", files.size, true)
		next := func() (sources.File, error) {
			opened, err := files.next()
			if err != nil {
				return sources.File{}, err
			}
			return sources.File{Reader: io.TeeReader(opened, bar), Name: filepath.Base(opened.Name()), Charset: cmd.String("charset")}, nil
		}
		file, err := next()
		if err != nil {
			return err
		}
		file.Size, file.KeepOld, file.Next = files.size, cmd.Bool("keep-old"), next
		report, err := database.Import(i18n.WithLanguage(ctx, i18n.English), tenant.Scope, file)
		_ = bar.Clear() // it is only a picture
		if err == nil || report.Read > 0 {
			fmt.Fprintf(cmd.Root().Writer, "read %d, queued %d, skipped %d\n", report.Read, report.Queued, report.Skipped)
		}
		if report.Hint != "" {
			fmt.Fprintln(cmd.Root().Writer, report.Hint)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
}
