package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"sluice/modules/app"
	"sluice/modules/platform/config"
	"sluice/modules/platform/telemetry"
)

func devCommand() *cli.Command {
	return &cli.Command{
		Name:  "dev",
		Usage: "serve a throwaway SQS and SNS that takes any credentials, for development and tests",
		Description: "Every caller is the account " + app.DevAccount + ", and the web app needs no login. It has a database of its own,\n" +
			"and ignores DATABASE_URL, SLUICE_DATA_DIR and the other settings of a real server.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "file", Usage: "create the queues and topics of this YAML `file`"},
			&cli.StringFlag{Name: "keep", Usage: "keep the data in this `folder`", DefaultText: "thrown away on exit"},
		},
		Before: atMostArgs(0),
		Action: serveDev,
	}
}

func serveDev(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.LoadDev(cmd)
	if err != nil {
		return usageError(cmd, err)
	}
	dev, fate := &app.Dev{FileName: cmd.String("file")}, "thrown away on exit"
	if dev.FileName != "" {
		if dev.File, err = readManifest(dev.FileName); err != nil {
			return err
		}
	}
	if cmd.IsSet("keep") {
		if dev.Keep, err = filepath.Abs(cmd.String("keep")); err != nil || cmd.String("keep") == "" {
			return usageError(cmd, errors.New("--keep needs a folder"))
		}
		fate = "kept in " + dev.Keep
	}
	logger := telemetry.NewLogger(cmd.Root().ErrWriter, settings.LogFormat, settings.LogLevel)
	return runServer(ctx, app.Options{Config: settings, Logger: logger, Dev: dev}, func(server *app.App) {
		fmt.Fprintf(cmd.Root().Writer, "Sluice is ready for development at %s\nIt takes any credentials, and its data is %s.\n", server.URL, fate)
	})
}
