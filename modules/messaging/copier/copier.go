// Package copier brings queues, and their messages, from another SQS into a tenant.
//
// A message is deleted there only once it has committed here, under an operation id made from its id there.
// So a copy that is cut short loses nothing, and repeats nothing when it is run again.
package copier

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"sluice/modules/messaging/manifest"
	"sluice/modules/messaging/queue"
)

// Copier copies into the region that its client is set to.
type Copier struct {
	From *sqs.Client
	To   manifest.Target
}

// Source is a queue of the other service.
type Source struct {
	Name string
	// Visible is about how many messages it had when it was listed.
	Visible int64

	url              string
	attributes, tags map[string]string
}

func (s *Source) arn() string { return s.attributes["QueueArn"] }

func (s *Source) count(attribute string) int64 {
	count, _ := strconv.ParseInt(s.attributes[attribute], 10, 64) // it is only told to the user
	return count
}

func (s *Source) deadLetter() string {
	var redrive struct {
		Target string `json:"deadLetterTargetArn"`
	}
	_ = json.Unmarshal([]byte(s.attributes["RedrivePolicy"]), &redrive) // most queues have none
	return queue.ParseARN(redrive.Target).Name
}

// List describes the queues whose names start with prefix. Dead-letter queues come last, since draining a queue can add to them.
func (c Copier) List(ctx context.Context, prefix string) (sources []*Source, _ error) {
	input := &sqs.ListQueuesInput{MaxResults: new(int32(1000))}
	if prefix != "" {
		input.QueueNamePrefix = &prefix
	}
	isDeadLetter := map[string]int{}
	for pages := sqs.NewListQueuesPaginator(c.From, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, url := range page.QueueUrls {
			if s, err := c.describe(ctx, url); err == nil {
				sources, isDeadLetter[s.deadLetter()] = append(sources, s), 1
			} else if !isGone(err) { // AWS lists a deleted queue for a minute
				return nil, err
			}
		}
	}
	slices.SortStableFunc(sources, func(a, b *Source) int { return isDeadLetter[a.Name] - isDeadLetter[b.Name] })
	return sources, nil
}

func isGone(err error) bool {
	_, gone := errors.AsType[*types.QueueDoesNotExist](err)
	return gone
}

func (c Copier) describe(ctx context.Context, url string) (*Source, error) {
	s := &Source{Name: path.Base(url), url: url}
	got, err := c.From.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: &url, AttributeNames: []types.QueueAttributeName{"All"}})
	if err != nil {
		return nil, fmt.Errorf("queue %s: %w", s.Name, err)
	}
	tagged, err := c.From.ListQueueTags(ctx, &sqs.ListQueueTagsInput{QueueUrl: &url})
	if err != nil {
		return nil, fmt.Errorf("queue %s: %w", s.Name, err)
	}
	s.attributes, s.tags = got.Attributes, tagged.Tags
	s.Visible = s.count("ApproximateNumberOfMessages")
	return s, nil
}

func (c Copier) here(name string) queue.Ref {
	return queue.Ref{Account: c.To.Caller.Tenant.AccountID, Region: queue.RegionOf(c.From.Options().Region), Name: name}
}

// Create makes all of the queues or none, with the dead-letter queues that they name. It leaves
// a queue that exists here as it is, and returns a line for each.
func (c Copier) Create(ctx context.Context, sources []*Source) (report []string, _ error) {
	file, known := &manifest.File{Region: c.here("").Region}, map[string]bool{"": true}
	for _, s := range sources {
		known[s.Name] = true
	}
	for pending := slices.Clone(sources); len(pending) > 0; pending = pending[1:] {
		s := pending[0]
		switch existing, err := c.To.Queues.Summary(ctx, c.To.Caller, c.here(s.Name)); {
		case err == nil && existing.ARN() == s.arn() && existing.Attributes["CreatedTimestamp"] == s.attributes["CreatedTimestamp"]:
			return nil, fmt.Errorf("queue %s: the endpoint leads to this very queue; give the other service's endpoint and credentials", s.Name)
		case err == nil:
			report = append(report, "keep queue "+s.Name+", which exists")
			continue
		case !errors.Is(err, queue.ErrNoQueue):
			return nil, err
		}

		attributes := c.settable(s)
		if dead := s.deadLetter(); !known[dead] {
			if target, err := c.describe(ctx, strings.TrimSuffix(s.url, s.Name)+dead); isGone(err) {
				delete(attributes, "RedrivePolicy")
				report = append(report, "leave out the RedrivePolicy of "+s.Name+": its dead-letter queue "+dead+" does not exist")
			} else if err != nil {
				return nil, err
			} else {
				pending, known[dead] = append(pending, target), true
			}
		}
		file.Queues = append(file.Queues, manifest.Queue{Resource: manifest.Resource{Name: s.Name, Attributes: attributes, Tags: s.tags}})
	}
	changes, err := c.To.Apply(ctx, file, false)
	if err != nil {
		return nil, fmt.Errorf("%w Nothing was copied. To go on, create that queue here first: one that exists is left as it is", err)
	}
	return append(report, changes...), nil
}

// settable returns a queue's attributes as they are here, where its account has another id.
func (c Copier) settable(s *Source) map[string]string {
	attributes := maps.Clone(s.attributes)
	maps.DeleteFunc(attributes, func(name, _ string) bool {
		return name == "QueueArn" || strings.HasSuffix(name, "Timestamp") || strings.HasPrefix(name, "Approximate")
	})
	there, here := queue.ParseARN(s.arn()), c.here("")
	if there.Account == "" {
		return attributes
	}
	moved := strings.NewReplacer(
		":"+there.Region+":"+there.Account+":", ":"+here.Region+":"+here.Account+":",
		":"+there.Account+":", ":"+here.Account+":", `"`+there.Account+`"`, `"`+here.Account+`"`,
	)
	for name, value := range attributes {
		if strings.HasSuffix(name, "Policy") {
			attributes[name] = moved.Replace(value)
		}
	}
	return attributes
}
