package topic

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sluice/modules/messaging/policy"
	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic/filter"
)

// The attributes of topics and subscriptions that Sluice acts on.
const (
	AttrFIFO         = "FifoTopic"
	attrContentDedup = "ContentBasedDeduplication"
	attrDedupScope   = "FifoThroughputScope"
	attrPolicy       = "Policy"

	AttrRaw         = "RawMessageDelivery"
	AttrFilter      = "FilterPolicy"
	AttrFilterScope = "FilterPolicyScope"
	attrRedrive     = "RedrivePolicy"

	scopeGroup      = "MessageGroup"
	scopeAttributes = "MessageAttributes"
	scopeBody       = "MessageBody"

	maxTextBytes = 30 << 10
)

// rules say, for each attribute that callers may set, what is stored for a value. The empty string removes it.
type rules map[string]func(string) (string, error)

// The attributes that concern other protocols, KMS or CloudWatch are only stored, for the tools that read them back.
var topicRules = func() rules {
	all := rules{
		"DisplayName": text, "KmsMasterKeyId": text, "DeliveryPolicy": object, attrPolicy: policyDocument,
		"SignatureVersion": oneOf("", "1", "2"), "TracingConfig": oneOf("", "PassThrough", "Active"),
		attrContentDedup: boolean, attrDedupScope: oneOf("", "Topic", scopeGroup), "ArchivePolicy": unsupported,
	}
	for _, protocol := range []string{"Application", "Firehose", "HTTP", "Lambda", "SQS"} {
		for _, name := range []string{"SuccessFeedbackRoleArn", "SuccessFeedbackSampleRate", "FailureFeedbackRoleArn"} {
			all[protocol+name] = text
		}
	}
	return all
}()

var subscriptionRules = rules{
	AttrRaw: boolean, AttrFilterScope: oneOf("", scopeAttributes, scopeBody), attrRedrive: redrivePolicy,
	AttrFilter:       func(policy string) (string, error) { return withoutEmptyObject(policy), nil }, // checked together with its scope
	"DeliveryPolicy": object, "SubscriptionRoleArn": text, "ReplayPolicy": unsupported,
}

// with returns the attributes after changes, or the first fault among those.
func (r rules) with(current, changes map[string]string) (map[string]string, error) {
	next := map[string]string{}
	maps.Copy(next, current)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		normalize, value := r[name], changes[name]
		if normalize == nil {
			return nil, Invalid("AttributeName Reason: %.100q is not an attribute that can be set", name)
		} else if !utf8.ValidString(value) || strings.ContainsRune(value, 0) {
			return nil, Invalid("%s: it must be UTF-8 text", name)
		}
		stored, err := normalize(value)
		if err != nil {
			return nil, Invalid("%s: %v", name, err)
		}
		if next[name] = stored; stored == "" {
			delete(next, name)
		}
	}
	return next, nil
}

// topicAttributes is [rules.with] for a topic.
func topicAttributes(ref Ref, current, changes map[string]string) (map[string]string, error) {
	next, err := topicRules.with(current, changes)
	if err == nil && !ref.FIFO() && next[attrContentDedup]+next[attrDedupScope] != "" {
		return nil, Invalid("Attributes Reason: %s and %s are for FIFO topics only", attrContentDedup, attrDedupScope)
	}
	return next, err
}

// subscriptionAttributes is [rules.with] for a subscription.
func subscriptionAttributes(to queue.Ref, current, changes map[string]string) (map[string]string, error) {
	next, err := subscriptionRules.with(current, changes)
	if err != nil {
		return nil, err
	}
	if _, err := filterOf(next); err != nil {
		return nil, Invalid("%s: %v", AttrFilter, err)
	}
	if dead := deadLetterOf(next); dead.Name != "" && isFIFOQueue(dead) != isFIFOQueue(to) {
		return nil, Invalid("%s: the dead-letter queue must be of the same type as the subscribed one", attrRedrive)
	}
	return next, nil
}

// sameValues reports whether two sets of attributes agree, documents being compared as JSON.
func sameValues(a, b map[string]string) bool {
	return maps.EqualFunc(a, b, func(left, right string) bool {
		var l, r map[string]any
		return left == right || json.Unmarshal([]byte(left), &l) == nil && json.Unmarshal([]byte(right), &r) == nil && reflect.DeepEqual(l, r)
	})
}

func isFIFOQueue(ref queue.Ref) bool { return strings.HasSuffix(ref.Name, fifoSuffix) }

// filterOf returns nil for a subscription that takes every message.
func filterOf(attributes map[string]string) (*filter.Policy, error) {
	if attributes[AttrFilter] == "" {
		return nil, nil
	}
	return filter.Parse(attributes[AttrFilter], attributes[AttrFilterScope] == scopeBody)
}

func deadLetterOf(attributes map[string]string) queue.Ref {
	var redrive struct {
		Target string `json:"deadLetterTargetArn"`
	}
	_ = json.Unmarshal([]byte(attributes[attrRedrive]), &redrive) // whatever is wrong, it names no queue
	return queue.ParseARN(redrive.Target)
}

func text(value string) (string, error) {
	if len(value) > maxTextBytes {
		return "", fmt.Errorf("it is longer than %d bytes", maxTextBytes)
	}
	return value, nil
}

func object(value string) (string, error) {
	if value != "" && json.Unmarshal([]byte(value), &map[string]json.RawMessage{}) != nil {
		return "", errors.New("failed to parse JSON: it must be an object")
	}
	return text(value)
}

// withoutEmptyObject reads {} as nothing, which is how AWS's clients remove a filter.
func withoutEmptyObject(value string) string {
	if strings.Join(strings.Fields(value), "") == "{}" {
		return ""
	}
	return value
}

func unsupported(value string) (string, error) {
	if withoutEmptyObject(value) != "" {
		return "", errors.New("Sluice keeps no archive of a topic's messages") //nolint:staticcheck // a name
	}
	return "", nil
}

func policyDocument(value string) (string, error) {
	if _, err := text(value); err != nil || value == "" {
		return "", err
	}
	_, err := policy.Parse(value, policyActions)
	return value, err
}

func redrivePolicy(value string) (string, error) {
	value, err := object(withoutEmptyObject(value))
	if err == nil && value != "" && !deadLetterOf(map[string]string{attrRedrive: value}).IsWhole() {
		return "", errors.New("deadLetterTargetArn is an invalid arn")
	}
	return value, err
}

// boolean stores only true, so that false and unset are the same.
func boolean(value string) (string, error) {
	switch strings.ToLower(value) {
	case "true":
		return "true", nil
	case "false":
		return "", nil
	}
	return "", fmt.Errorf("Invalid value [%.100s]. Must be true or false.", value) //nolint:revive,staticcheck // AWS's words
}

func oneOf(allowed ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		if !slices.Contains(allowed, value) {
			return "", fmt.Errorf("Invalid value [%.100s]. Please use either %s", value, strings.Join(allowed[1:], " or ")) // AWS's words
		}
		return value, nil
	}
}

// shownAttributes adds what AWS shows of every topic.
func (t *topic) shownAttributes(subscriptions int64) map[string]string {
	shown := map[string]string{
		"TopicArn": t.row.Arn, "Owner": t.Account, "DisplayName": "", "EffectiveDeliveryPolicy": defaultDeliveryPolicy,
		"SubscriptionsConfirmed": strconv.FormatInt(subscriptions, 10), "SubscriptionsPending": "0", "SubscriptionsDeleted": "0",
		attrPolicy: fmt.Sprintf(defaultPolicy, t.row.Arn, t.Account),
	}
	if t.FIFO() {
		shown[AttrFIFO], shown[attrContentDedup] = "true", "false"
	}
	maps.Copy(shown, t.attributes)
	return shown
}

// What AWS gives a new topic, and some tools insist on reading. Neither has an effect.
const (
	defaultPolicy = `{"Version":"2008-10-17","Id":"__default_policy_ID","Statement":[{"Sid":"__default_statement_ID","Effect":"Allow","Principal":{"AWS":"*"},` +
		`"Action":["SNS:GetTopicAttributes","SNS:SetTopicAttributes","SNS:AddPermission","SNS:RemovePermission","SNS:DeleteTopic","SNS:Subscribe",` +
		`"SNS:ListSubscriptionsByTopic","SNS:Publish"],"Resource":%q,"Condition":{"StringEquals":{"AWS:SourceOwner":%q}}}]}`
	defaultDeliveryPolicy = `{"http":{"defaultHealthyRetryPolicy":{"minDelayTarget":20,"maxDelayTarget":20,"numRetries":3,"numMaxDelayRetries":0,` +
		`"numNoDelayRetries":0,"numMinDelayRetries":0,"backoffFunction":"linear"},"disableSubscriptionOverrides":false,` +
		`"defaultRequestPolicy":{"headerContentType":"text/plain; charset=UTF-8"}}}`
)
