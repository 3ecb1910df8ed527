package sqs

import "context"

type tagQueue struct {
	onQueue

	Tags pairs[string] `query:"Tag"`
}

func (in *tagQueue) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	return nil, c.queues.Tag(ctx, c.tenant, name, in.Tags.toMap())
}

type untagQueue struct {
	onQueue

	TagKeys list[string] `query:"TagKey"`
}

func (in *untagQueue) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	return nil, c.queues.Untag(ctx, c.tenant, name, in.TagKeys)
}

type listQueueTags struct{ onQueue }

// tagsOutput holds the tags twice, since XML gives them a Key where other maps have a Name.
type tagsOutput struct {
	Tags pairs[string] `json:",omitzero" xml:"-"`
	XML  []xmlTag      `json:"-" xml:"Tag"`
}

type xmlTag struct{ Key, Value string }

func (in *listQueueTags) run(ctx context.Context, c *call) (any, error) {
	name, err := in.queueName(c)
	if err != nil {
		return nil, err
	}
	tags, err := c.queues.Tags(ctx, c.tenant, name)
	if err != nil {
		return nil, err
	}
	output := &tagsOutput{Tags: sortedPairs(tags)}
	for _, tag := range output.Tags {
		output.XML = append(output.XML, xmlTag{tag.Name, tag.Value})
	}
	return output, nil
}
