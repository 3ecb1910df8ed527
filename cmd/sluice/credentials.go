package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"sluice/modules/accounts/identity"
	"sluice/modules/app"
)

func credentialsCommand() *cli.Command {
	return &cli.Command{
		Name:  "credentials",
		Usage: "print a tenant's key, a region and the endpoint as export lines",
		Description: `Point the AWS CLI and SDKs of this shell at Sluice: eval "$(sluice credentials --queues 'jobs-*' --actions send,receive)"` +
			"\nWith --queues and --actions it makes a key that can do only that. Without them it prints the oldest key that reaches every queue.",
		Flags: []cli.Flag{
			tenantFlag(),
			&cli.StringSliceFlag{Name: "queues", Usage: "make a key for these `names`, separated by commas; * stands for any characters"},
			&cli.StringSliceFlag{Name: "actions", Usage: "the new key's `actions`, separated by commas: send, receive, manage"},
			&cli.StringFlag{Name: "name", Usage: "the new key's `name`, which ends its ARN"},
			&cli.DurationFlag{Name: "expires", Usage: "the new key's `lifetime`, such as 24h", DefaultText: "no end"},
		},
		Before: atMostArgs(0),
		Action: printCredentials,
	}
}

// askedKey returns the key that the flags ask to make, or nil if they ask for none.
func askedKey(cmd *cli.Command) (*identity.NewKey, error) {
	switch {
	case !slices.ContainsFunc([]string{"queues", "actions", "name", "expires"}, cmd.IsSet):
		return nil, nil
	case !cmd.IsSet("queues") || !cmd.IsSet("actions"):
		return nil, usageError(cmd, errors.New("a new key needs both --queues and --actions"))
	case cmd.IsSet("expires") && cmd.Duration("expires") <= 0:
		return nil, usageError(cmd, errors.New("--expires must be a positive duration, such as 24h"))
	}
	spec := &identity.NewKey{Name: cmd.String("name"), Scope: &identity.Scope{Queues: cmd.StringSlice("queues"), Actions: cmd.StringSlice("actions")}}
	return spec, nil
}

func printCredentials(ctx context.Context, cmd *cli.Command) error {
	spec, err := askedKey(cmd)
	if err != nil {
		return err
	}
	return withTenant(ctx, cmd, cmd.String("tenant"), func(database *app.Database, tenant *identity.Tenant) error {
		if cmd.IsSet("expires") {
			spec.ExpiresAt = new(database.Now().Add(cmd.Duration("expires")))
		}
		key, err := database.Credentials(ctx, tenant, spec)
		if err != nil {
			return err
		}
		_, err = io.WriteString(cmd.Root().Writer, exportLines(key, app.Endpoint(database.Config)))
		return err
	})
}

func exportLines(key *identity.Key, endpoint string) string {
	var lines strings.Builder
	for _, variable := range [][2]string{
		{"AWS_ACCESS_KEY_ID", key.AccessKey},
		{"AWS_SECRET_ACCESS_KEY", key.Secret},
		{"AWS_REGION", app.DefaultRegion},
		{"AWS_DEFAULT_REGION", app.DefaultRegion}, // the name that boto3 reads
		{"AWS_ENDPOINT_URL", endpoint},
	} {
		fmt.Fprintf(&lines, "export %s=%s\n", variable[0], shellQuote(variable[1]))
	}
	return lines.String()
}
