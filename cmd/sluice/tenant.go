package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/google/uuid"
	"github.com/urfave/cli/v3"

	"sluice/modules/accounts/identity"
	"sluice/modules/app"
	"sluice/modules/platform/telemetry"
)

func tenantCommand() *cli.Command {
	return &cli.Command{
		Name:  "tenant",
		Usage: "create, list and delete tenants",
		Commands: []*cli.Command{
			{
				Name: "create", ArgsUsage: "NAME", Usage: "create a tenant and print it, with its first key, as JSON",
				Before: atMostArgs(1), Action: createTenant,
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "name", Usage: "the tenant's `name`, in place of the argument"},
					&cli.StringFlag{Name: "email", Usage: "outside logins with this `address` act for the tenant"},
					&cli.StringFlag{Name: "account-id", Usage: "12 `digits`; an AWS account's keeps its queue URLs and ARNs valid", DefaultText: "random"},
					&cli.IntFlag{Name: "max-queues", Usage: "the `quota` of queues", Value: identity.DefaultMaxQueues},
					&cli.Int64Flag{Name: "max-bytes", Usage: "the most `bytes` of messages and posts", DefaultText: "no limit"},
					&cli.IntFlag{Name: "max-rate", Usage: "the most `requests` a second on a node", DefaultText: "no limit"},
					&cli.StringFlag{Name: "access-key", Usage: "the first key's `id`", DefaultText: "random"},
					&cli.StringFlag{Name: "secret-key", Usage: "the first key's `secret`", DefaultText: "random"},
					&cli.StringFlag{Name: "login", Usage: "create a first user with this `login`"},
					&cli.StringFlag{Name: "password", Usage: "that user's `password`", DefaultText: "random"},
				},
			},
			{
				Name: "list", Usage: "list the tenants, oldest first",
				Before: atMostArgs(0), Action: listTenants,
				Flags: []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON"}},
			},
			{
				Name: "delete", ArgsUsage: "ID_OR_NAME", Usage: "erase a tenant with all its queues, messages, keys and users",
				Before: atMostArgs(1), Action: deleteTenant,
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "tenant", Usage: "the tenant's `id or name`, in place of the argument"},
					&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask, even on a terminal"},
				},
			},
			distributeCommand(),
		},
	}
}

// tenantJSON has the member names of the operator API.
type tenantJSON struct {
	ID        uuid.UUID `json:"id"`
	Name      string    `json:"name"`
	Email     string    `json:"email,omitempty"`
	AccountID string    `json:"account_id"`
	Schema    string    `json:"schema"`
	MaxQueues int       `json:"max_queues"`
	MaxBytes  int64     `json:"max_bytes"`
	MaxRate   int       `json:"max_rate"`
	Suspended bool      `json:"suspended"`
	AccessKey string    `json:"access_key,omitempty"`
	SecretKey string    `json:"secret_key,omitempty"`
	Login     string    `json:"login,omitempty"`
	Password  string    `json:"password,omitempty"`
}

func describeTenant(t *identity.Tenant) tenantJSON {
	return tenantJSON{
		ID: t.ID, Name: t.Name, Email: t.Email, AccountID: t.AccountID, Schema: t.Schema(),
		MaxQueues: t.MaxQueues, MaxBytes: t.MaxBytes, MaxRate: t.MaxRate, Suspended: t.SuspendedAt != nil,
	}
}

func printJSON(cmd *cli.Command, value any) error {
	encoder := json.NewEncoder(cmd.Root().Writer)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// argumentOrFlag returns a required value that may be given either way.
func argumentOrFlag(cmd *cli.Command, flag string) (string, error) {
	argument, value := cmd.Args().First(), cmd.String(flag)
	if (argument == "") == (value == "") {
		return "", usageError(cmd, fmt.Errorf("give the tenant's %s once", strings.ToLower(strings.ReplaceAll(cmd.ArgsUsage, "_", " "))))
	}
	return cmp.Or(argument, value), nil
}

func createTenant(ctx context.Context, cmd *cli.Command) error {
	name, err := argumentOrFlag(cmd, "name")
	if err != nil {
		return err
	}
	spec := identity.NewTenant{
		Name: name, Email: cmd.String("email"), AccountID: cmd.String("account-id"), MaxQueues: new(cmd.Int("max-queues")),
		MaxBytes: cmd.Int64("max-bytes"), MaxRate: cmd.Int("max-rate"), AccessKey: cmd.String("access-key"), SecretKey: cmd.String("secret-key"),
		Login: cmd.String("login"), Password: cmd.String("password"),
	}
	var generated string
	if spec.Login != "" && spec.Password == "" {
		generated = app.RandomPassword()
		spec.Password = generated
	}
	return withDatabase(ctx, cmd, app.CreateIfMissing, func(database *app.Database) error {
		key, err := database.CreateTenant(ctx, spec)
		if err != nil {
			return err
		}
		created := describeTenant(key.Tenant)
		created.AccessKey, created.SecretKey, created.Login, created.Password = key.AccessKey, key.Secret, spec.Login, generated
		return printJSON(cmd, created)
	})
}

func listTenants(ctx context.Context, cmd *cli.Command) error {
	return withDatabase(ctx, cmd, app.MustExist, func(database *app.Database) error {
		tenants, err := database.Tenants(ctx)
		if err != nil {
			return err
		}
		if cmd.Bool("json") {
			described := make([]tenantJSON, len(tenants))
			for i, tenant := range tenants {
				described[i] = describeTenant(tenant)
			}
			return printJSON(cmd, described)
		}
		table := tabwriter.NewWriter(cmd.Root().Writer, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tNAME\tACCOUNT\tMAX QUEUES\tCREATED")
		for _, t := range tenants {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", t.ID, t.Name, t.AccountID, t.MaxQueues, t.CreatedAt.UTC().Format(time.RFC3339))
		}
		return table.Flush()
	})
}

func deleteTenant(ctx context.Context, cmd *cli.Command) error {
	// There is no default here: erasing a tenant takes naming it.
	idOrName, err := argumentOrFlag(cmd, "tenant")
	if err != nil {
		return err
	}
	return withTenant(ctx, cmd, idOrName, func(database *app.Database, tenant *identity.Tenant) error {
		if !cmd.Bool("yes") && telemetry.IsTerminal(cmd.Root().Reader) {
			fmt.Fprintf(cmd.Root().ErrWriter, "Erase the tenant %q (%s) with all its queues and messages? [y/N] ", tenant.Name, tenant.ID)
			if answer, err := readLine(ctx, cmd); err != nil || !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
				return errors.New("nothing was deleted")
			}
		}
		if err := database.DeleteTenant(ctx, tenant); err != nil {
			return err
		}
		_, err := fmt.Fprintf(cmd.Root().Writer, "Deleted the tenant %q (%s).\n", tenant.Name, tenant.ID)
		return err
	})
}

// readLine reads a line of standard input, unless Ctrl-C comes first.
func readLine(ctx context.Context, cmd *cli.Command) (string, error) {
	lines := make(chan string, 1)
	go func() { // a blocked read cannot be cancelled, and ends with the process
		line, _ := bufio.NewReader(cmd.Root().Reader).ReadString('\n') // the last line needs no newline
		lines <- strings.TrimRight(line, "\r\n")
	}()
	select {
	case line := <-lines:
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
