package queue

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"sluice/modules/identity"
	"sluice/modules/platform/fault"
)

const maxActionsPerStatement = 7

// grantable are the actions that AddPermission may name.
var grantable = strings.Fields(`* AddPermission CancelMessageMoveTask ChangeMessageVisibility ChangeMessageVisibilityBatch
	CreateQueue DeleteMessage DeleteMessageBatch DeleteQueue GetQueueAttributes GetQueueUrl ListDeadLetterSourceQueues
	ListMessageMoveTasks ListQueueTags ListQueues PurgeQueue ReceiveMessage RemovePermission SendMessage SendMessageBatch
	SetQueueAttributes StartMessageMoveTask TagQueue UntagQueue`)

// AddPermission appends a statement to the queue's policy. The policy is only
// stored: no tenant ever reaches another's queue.
func (s *Service) AddPermission(ctx context.Context, t *identity.Tenant, name, label string, accountIDs, actions []string) error {
	return s.editStatements(ctx, t, name, func(statements []any, arn string) ([]any, error) {
		if err := checkPermission(label, accountIDs, actions); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(statements, labelled(label)) {
			return nil, invalidParameter("The label %s already exists.", excerpt(label))
		}
		return append(statements, map[string]any{
			"Sid":       label,
			"Effect":    "Allow",
			"Principal": map[string]any{"AWS": oneOrList("arn:aws:iam::", accountIDs, ":root")},
			"Action":    oneOrList("SQS:", actions, ""),
			"Resource":  arn,
		}), nil
	})
}

// RemovePermission removes a statement from the queue's policy, and the policy with its last statement.
func (s *Service) RemovePermission(ctx context.Context, t *identity.Tenant, name, label string) error {
	return s.editStatements(ctx, t, name, func(statements []any, _ string) ([]any, error) {
		if label == "" {
			return nil, missingParameter("Label")
		}
		if !slices.ContainsFunc(statements, labelled(label)) {
			return nil, invalidParameter("The queue's policy has no statement labelled %s.", excerpt(label))
		}
		return slices.DeleteFunc(statements, labelled(label)), nil
	})
}

func (s *Service) editStatements(ctx context.Context, t *identity.Tenant, name string, edit func(statements []any, arn string) ([]any, error)) error {
	return s.configure(ctx, t, name, "queue.set_policy", func(current queueAttributes, arn string) (map[string]string, error) {
		policy := map[string]any{"Version": "2008-10-17", "Id": arn + "/SQSDefaultPolicy"}
		if stored := current[attrPolicy]; stored != "" {
			clear(policy)
			decoder := json.NewDecoder(strings.NewReader(stored))
			decoder.UseNumber()
			if err := decoder.Decode(&policy); err != nil {
				return nil, err
			}
		}
		statements, isList := policy["Statement"].([]any)
		if !isList && policy["Statement"] != nil {
			statements = []any{policy["Statement"]}
		}

		statements, err := edit(statements, arn)
		if err != nil || len(statements) == 0 {
			return map[string]string{attrPolicy: ""}, err
		}
		policy["Statement"] = statements
		text, err := json.Marshal(policy)
		if len(text) > maxTextSize {
			return nil, fault.New(fault.Forbidden, CodeOverLimit, "The policy would be longer than %d bytes.", maxTextSize)
		}
		return map[string]string{attrPolicy: string(text)}, err
	})
}

func checkPermission(label string, accountIDs, actions []string) error {
	switch {
	case label == "":
		return missingParameter("Label")
	case len(accountIDs) == 0:
		return missingParameter("AWSAccountIds")
	case len(actions) == 0:
		return missingParameter("Actions")
	case !isWord(label) || len(label) > maxNameLength:
		return invalidParameter("A label is 1 to %d letters, digits, hyphens or underscores.", maxNameLength)
	case len(actions) > maxActionsPerStatement:
		return fault.New(fault.Forbidden, CodeOverLimit, "A statement can have at most %d actions.", maxActionsPerStatement)
	}
	for _, id := range accountIDs {
		if len(id) != 12 || strings.Trim(id, "0123456789") != "" {
			return invalidParameter("The account id %s is not twelve digits.", excerpt(id))
		}
	}
	for _, action := range actions {
		if !slices.Contains(grantable, action) {
			return invalidParameter("%s is not an SQS action.", excerpt(action))
		}
	}
	return nil
}

func labelled(label string) func(any) bool {
	return func(statement any) bool {
		members, _ := statement.(map[string]any)
		return members["Sid"] == label
	}
}

// oneOrList follows IAM, which writes a list of one as its only element.
func oneOrList(prefix string, values []string, suffix string) any {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = prefix + value + suffix
	}
	if len(list) == 1 {
		return list[0]
	}
	return list
}
