package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/urfave/cli/v3"

	"sluice/modules/app"
	"sluice/modules/messaging/copier"
	"sluice/modules/messaging/manifest"
	"sluice/modules/platform/notify"
)

func copyCommand() *cli.Command {
	return &cli.Command{
		Name:        "copy",
		Usage:       "create another SQS's queues here, and optionally move their messages",
		Description: "It reads the other service with the ordinary AWS credentials and region, and creates the queues in that region.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "from-endpoint", Required: true, Usage: "the other service's `URL`, such as https://sqs.eu-west-1.amazonaws.com"},
			&cli.StringFlag{Name: "prefix", Usage: "only the queues whose names start with this `text`"},
			&cli.BoolFlag{Name: "messages", Usage: "also move the messages, deleting there what has committed here"},
			tenantFlag(),
		},
		Before: atMostArgs(0),
		Action: copyQueues,
	}
}

func copyQueues(ctx context.Context, cmd *cli.Command) error {
	endpoint, out := cmd.String("from-endpoint"), cmd.Root().Writer
	if !notify.IsWebhookURL(endpoint) {
		return usageError(cmd, errors.New("--from-endpoint must be an http or https URL"))
	}
	settings, err := awsconfig.LoadDefaultConfig(ctx)
	if err != nil {
		return fmt.Errorf("read the AWS settings: %w", err)
	}
	client := sqs.NewFromConfig(settings, func(o *sqs.Options) { o.BaseEndpoint, o.Region = &endpoint, cmp.Or(o.Region, app.DefaultRegion) })

	return withQueues(ctx, cmd, func(target manifest.Target) error {
		c := copier.Copier{From: client, To: target}
		sources, err := c.List(ctx, cmd.String("prefix"))
		if err != nil {
			return fmt.Errorf("read %s: %w", notify.HostOnly(endpoint), err)
		} else if len(sources) == 0 {
			return fmt.Errorf("%s has no such queues in the region %s (AWS_REGION chooses it)", notify.HostOnly(endpoint), client.Options().Region)
		}
		report, err := c.Create(ctx, sources)
		if err := cmp.Or(err, printLines(out, report)); err != nil || !cmd.Bool("messages") {
			return err
		}
		return drainQueues(ctx, out, c, sources)
	})
}

func drainQueues(ctx context.Context, out io.Writer, c copier.Copier, sources []*copier.Source) (refusals error) {
	var total int64
	for _, source := range sources {
		total += source.Visible
	}
	bar := newProgressBar("moving messages", total, false)
	for _, source := range sources {
		drained, err := c.Drain(ctx, source, func(moved int) {
			bar.ChangeMax64(max(bar.GetMax64(), bar.State().CurrentNum+int64(moved)+1)) // the counts are approximate
			_ = bar.Add(moved)                                                          // it is only a picture
		})
		_ = bar.Clear()
		fmt.Fprintf(out, "%s: moved %d, refused %d, left %d delayed or in flight\n", source.Name, drained.Moved, drained.Refused, drained.Left)
		if err != nil {
			return err
		} else if drained.Cause != nil {
			refusals = cmp.Or(refusals, fmt.Errorf("refused messages stay where they were; the first was in %s: %w", source.Name, drained.Cause))
		}
	}
	return refusals
}
