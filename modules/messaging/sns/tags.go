package sns

import (
	"context"
	"errors"

	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/topic"
	"sluice/modules/platform/fault"
)

// onResource is onTopic for the actions on tags.
type onResource struct {
	ResourceARN string `json:"ResourceArn"`
}

func (in *onResource) arn() (string, string) { return "ResourceArn", in.ResourceARN }

// asResource gives a missing topic the name that it has in these actions.
func asResource(output any, err error) (any, error) {
	if errors.Is(err, topic.ErrNoTopic) {
		return nil, fault.New(fault.NotFound, codeNoResource, "Resource does not exist")
	}
	return output, err
}

type tagResource struct {
	onResource
	Tags aws.Pairs[string] `json:"Tags.member"`
}

func (in *tagResource) run(ctx context.Context, c *call) (any, error) {
	tags := in.Tags.Map()
	if len(tags) < len(in.Tags) {
		return nil, topic.Invalid("Duplicated keys are not allowed.")
	}
	return asResource(&struct{}{}, c.Topics.Tag(ctx, c.Caller, c.topic, tags))
}

type untagResource struct {
	onResource
	TagKeys aws.List[string] `json:"TagKeys.member"`
}

func (in *untagResource) run(ctx context.Context, c *call) (any, error) {
	return asResource(&struct{}{}, c.Topics.Untag(ctx, c.Caller, c.topic, in.TagKeys))
}

type listTags struct{ onResource }

type tag struct{ Key, Value string }

type tagsOutput struct{ Tags members[tag] }

func (in *listTags) run(ctx context.Context, c *call) (any, error) {
	tags, err := c.Topics.Tags(ctx, c.Caller, c.topic)
	output := &tagsOutput{}
	for _, pair := range aws.SortedPairs(tags) {
		output.Tags.Items = append(output.Tags.Items, tag{pair.Name, pair.Value})
	}
	return asResource(output, err)
}
