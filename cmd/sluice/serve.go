package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/urfave/cli/v3"

	"sluice/modules/app"
	"sluice/modules/platform/config"
	"sluice/modules/platform/telemetry"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:   "serve",
		Usage:  "migrate, then serve the SQS API, /api, /admin and the background jobs",
		Before: atMostArgs(0),
		Action: serve,
	}
}

// heapBallast is never touched, so it takes no memory. Without it the live heap is
// so small that the collector runs dozens of times a second under load.
const heapBallast = 32 << 20

func serve(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.Load(cmd)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(make([]byte, heapBallast))

	logger := telemetry.NewLogger(cmd.Root().ErrWriter, settings.LogFormat, settings.LogLevel)
	out := cmd.Root().Writer // apart from the logs, which never hold a secret
	return runServer(ctx, app.Options{
		Config:     settings,
		Logger:     logger,
		OnTerminal: telemetry.IsTerminal(out),
		OnFirstRun: func(first app.FirstRun) { fmt.Fprint(out, welcome(settings, first)) },
		OnDemo:     func(credentials app.Secret) { fmt.Fprint(out, demoWelcome(credentials)) },
	}, func(*app.App) {})
}

// runServer serves until a signal or a failure.
func runServer(ctx context.Context, options app.Options, ready func(*app.App)) error {
	server, err := app.Start(ctx, options)
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return nil //nolint:nilerr // stopped while starting
	}
	if err != nil {
		return err
	}
	ready(server)
	select {
	case <-ctx.Done():
	case <-server.Failed():
	}
	return server.Stop()
}

func welcome(settings *config.Config, first app.FirstRun) string {
	password := "as set in SLUICE_ADMIN_PASSWORD" //nolint:gosec // the name of a setting
	switch {
	case first.Password.File != "":
		password = "in " + first.Password.File + "\n            (delete it once read; \"sluice user passwd\" sets a new one)"
	case first.Password.Text != "":
		password = first.Password.Text + "\n            (shown only now; \"sluice user passwd\" sets a new one)"
	}
	where, credentials := "another terminal", shellQuote(programName())+" credentials"
	if settings.DataDir != config.DefaultDataDir() {
		credentials += " --data-dir " + shellQuote(settings.DataDir)
	}
	if !settings.Embedded() || settings.MasterKey != nil {
		where += " that has the same settings"
	}
	return fmt.Sprintf(`
Welcome to Sluice.

  URL:      %s
  Login:    %s
  Password: %s

Create a first queue, in %s:

  eval "$(%s)"
  aws sqs create-queue --queue-name hello --endpoint-url %s

`, first.URL, first.Login, password, where, credentials, shellQuote(first.URL))
}

func demoWelcome(credentials app.Secret) string {
	if credentials.File != "" {
		return "The demo tenant's credentials are in " + credentials.File + "\n\n"
	}
	return "The demo tenant's credentials, shown only now:\n\n  " + strings.ReplaceAll(strings.TrimSpace(credentials.Text), "\n", "\n  ") + "\n\n"
}

// programName is how to call this binary from any folder.
func programName() string {
	self, err := os.Executable()
	if err != nil {
		return "sluice"
	}
	if onPath, err := exec.LookPath(filepath.Base(self)); err == nil && onPath == self {
		return filepath.Base(self)
	}
	return self
}
