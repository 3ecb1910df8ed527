package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"sluice/cmd/sluice/internal/app"
	"sluice/modules/identity"
)

func credentialsCommand() *cli.Command {
	return &cli.Command{
		Name:        "credentials",
		Usage:       "print a tenant's oldest key, a region and the endpoint as export lines",
		Description: `Point the AWS CLI and SDKs of this shell at Sluice: eval "$(sluice credentials)"`,
		Flags:       []cli.Flag{tenantFlag()},
		Before:      atMostArgs(0),
		Action:      printCredentials,
	}
}

func printCredentials(ctx context.Context, cmd *cli.Command) error {
	return withDatabase(ctx, cmd, app.MustExist, func(database *app.Database) error {
		tenant, err := database.FindTenant(ctx, cmd.String("tenant"))
		if err != nil {
			return err
		}
		return database.WithKeys(ctx, func(service *identity.Service) error {
			keys, err := service.Keys(ctx, tenant)
			if err != nil {
				return err
			}
			if len(keys) == 0 {
				return fmt.Errorf("the tenant %q has no access key", tenant.Name)
			}
			_, err = io.WriteString(cmd.Root().Writer, exportLines(keys[0], app.Endpoint(database.Config)))
			return err
		})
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
