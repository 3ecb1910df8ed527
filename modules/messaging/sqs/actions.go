package sqs

import (
	"context"

	"sluice/modules/messaging/aws"
)

// input is the decoded request of one action.
type input interface {
	// run returns a pointer to the action's output, or nil if it has none.
	run(ctx context.Context, c *call) (any, error)
}

var actions = []aws.Action{
	{Name: "CreateQueue", NewInput: aws.NewInput[createQueue], RootOnly: true},
	{Name: "ListQueues", NewInput: aws.NewInput[listQueues], Effect: aws.ChangesNothing, RootOnly: true},
	{Name: "GetQueueUrl", NewInput: aws.NewInput[getQueueURL], Effect: aws.ChangesNothing},
	{Name: "DeleteQueue", NewInput: aws.NewInput[deleteQueue]},
	{Name: "PurgeQueue", NewInput: aws.NewInput[purgeQueue]},
	{Name: "GetQueueAttributes", NewInput: aws.NewInput[getQueueAttributes], Effect: aws.ChangesNothing},
	{Name: "SetQueueAttributes", NewInput: aws.NewInput[setQueueAttributes]},

	{Name: "SendMessage", NewInput: aws.NewInput[sendMessage], Effect: aws.AddsMessages},
	{Name: "SendMessageBatch", NewInput: aws.NewInput[sendMessageBatch], Effect: aws.AddsMessages},
	{Name: "ReceiveMessage", NewInput: aws.NewInput[receiveMessage], Effect: aws.ChangesMessages},
	{Name: "DeleteMessage", NewInput: aws.NewInput[deleteMessage], Effect: aws.ChangesMessages},
	{Name: "DeleteMessageBatch", NewInput: aws.NewInput[deleteMessageBatch], Effect: aws.ChangesMessages},
	{Name: "ChangeMessageVisibility", NewInput: aws.NewInput[changeVisibility], Effect: aws.ChangesMessages},
	{Name: "ChangeMessageVisibilityBatch", NewInput: aws.NewInput[changeVisibilityBatch], Effect: aws.ChangesMessages},

	{Name: "TagQueue", NewInput: aws.NewInput[tagQueue]},
	{Name: "UntagQueue", NewInput: aws.NewInput[untagQueue]},
	{Name: "ListQueueTags", NewInput: aws.NewInput[listQueueTags], Effect: aws.ChangesNothing},
	{Name: "AddPermission", NewInput: aws.NewInput[addPermission]},
	{Name: "RemovePermission", NewInput: aws.NewInput[removePermission]},

	{Name: "ListDeadLetterSourceQueues", NewInput: aws.NewInput[listDeadLetterSources], Effect: aws.ChangesNothing},
	{Name: "StartMessageMoveTask", NewInput: aws.NewInput[startMoveTask]},
	{Name: "CancelMessageMoveTask", NewInput: aws.NewInput[cancelMoveTask]},
	{Name: "ListMessageMoveTasks", NewInput: aws.NewInput[listMoveTasks], Effect: aws.ChangesNothing},
}
