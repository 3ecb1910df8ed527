package queue

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sluice/modules/platform/fault"
)

const (
	attrVisibility      = "VisibilityTimeout"
	attrDelay           = "DelaySeconds"
	attrWait            = "ReceiveMessageWaitTimeSeconds"
	attrMaxSize         = "MaximumMessageSize"
	attrRetention       = "MessageRetentionPeriod"
	attrManagedSSE      = "SqsManagedSseEnabled"
	attrKMSKey          = "KmsMasterKeyId"
	attrKMSReuse        = "KmsDataKeyReusePeriodSeconds"
	attrPolicy          = "Policy"
	attrRedrive         = "RedrivePolicy"
	attrRedriveAllow    = "RedriveAllowPolicy"
	attrFIFO            = "FifoQueue"
	attrContentDedup    = "ContentBasedDeduplication"
	attrDedupScope      = "DeduplicationScope"
	attrThroughputLimit = "FifoThroughputLimit"

	scopeMessageGroup = "messageGroup"
	limitPerGroup     = "perMessageGroupId"

	maxVisibility  = 43200
	maxDelay       = 900
	maxWait        = 20
	maxMessageSize = 1 << 20
	maxRetention   = 1209600
	maxTextSize    = 20480 // of a policy or a key id
)

// attributeRule describes an attribute that callers may set.
type attributeRule struct {
	initial  string
	fifoOnly bool
	// normalize returns the value as it is stored; the empty string removes the attribute.
	normalize func(string) (string, error)
}

var attributeRules = map[string]attributeRule{
	attrVisibility:      {initial: "30", normalize: between(0, maxVisibility)},
	attrDelay:           {initial: "0", normalize: anyDelay},
	attrWait:            {initial: "0", normalize: between(0, maxWait)},
	attrMaxSize:         {initial: "1048576", normalize: between(1024, maxMessageSize)},
	attrRetention:       {initial: "345600", normalize: between(60, maxRetention)},
	attrManagedSSE:      {initial: "true", normalize: boolean},
	attrKMSKey:          {normalize: optionalText(func(key string) (string, error) { return key, nil })},
	attrKMSReuse:        {initial: "300", normalize: between(60, 86400)},
	attrPolicy:          {normalize: optionalText(checkPolicyDocument)},
	attrRedrive:         {normalize: optionalText(normalizeRedrivePolicy)},
	attrRedriveAllow:    {normalize: optionalText(normalizeRedriveAllowPolicy)},
	attrFIFO:            {initial: "true", fifoOnly: true, normalize: stillFIFO},
	attrContentDedup:    {initial: "false", fifoOnly: true, normalize: boolean},
	attrDedupScope:      {initial: "queue", fifoOnly: true, normalize: oneOf("queue", scopeMessageGroup)},
	attrThroughputLimit: {initial: "perQueue", fifoOnly: true, normalize: oneOf("perQueue", limitPerGroup)},
}

// queueAttributes are a queue's settable attributes, normalized, with their defaults.
type queueAttributes map[string]string

func defaultAttributes(fifo bool) queueAttributes {
	attributes := queueAttributes{}
	for name, rule := range attributeRules {
		if rule.initial != "" && (fifo || !rule.fifoOnly) {
			attributes[name] = rule.initial
		}
	}
	return attributes
}

func (a queueAttributes) fifo() bool { return a[attrFIFO] == "true" }

func (a queueAttributes) encrypted() bool { return a[attrManagedSSE] == "true" || a[attrKMSKey] != "" }

func (a queueAttributes) number(name string) int32 {
	value, _ := strconv.ParseInt(a[name], 10, 32) // checked when it was set
	return int32(value)
}

// checkSettable refuses a name that this kind of queue does not let callers set.
func (a queueAttributes) checkSettable(name string) error {
	switch rule, known := attributeRules[name]; {
	case known && (!rule.fifoOnly || a.fifo()):
		return nil
	case name == attrDedupScope, name == attrThroughputLimit:
		return fault.New(fault.Invalid, CodeInvalidAttributeName, "You can specify the %s only when FifoQueue is set to true.", name)
	}
	return fault.New(fault.Invalid, CodeInvalidAttributeName, "Unknown Attribute %s.", unquoted(name))
}

// with returns the attributes after changes, or the first fault among those.
func (a queueAttributes) with(changes map[string]string) (queueAttributes, error) {
	next := maps.Clone(a)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if err := a.checkSettable(name); err != nil {
			return nil, err
		}
		value, err := attributeRules[name].normalize(changes[name])
		if _, coded := errors.AsType[*fault.Error](err); coded {
			return nil, err
		} else if err != nil {
			return nil, invalidAttribute(name, err.Error())
		}
		next[name] = value
	}

	_, choseManaged := changes[attrManagedSSE]
	choseManaged = choseManaged && next[attrManagedSSE] == "true"
	switch choseKey := changes[attrKMSKey] != ""; {
	case choseKey && choseManaged:
		return nil, fault.New(fault.Invalid, CodeInvalidAttributeName,
			"You can use one type of server-side encryption (SSE) at one time. You can either enable KMS SSE or SQS SSE.")
	case choseKey:
		next[attrManagedSSE] = "false"
	case choseManaged:
		next[attrKMSKey] = ""
	}
	if next[attrThroughputLimit] == limitPerGroup && next[attrDedupScope] != scopeMessageGroup {
		return nil, invalidAttribute(attrThroughputLimit, limitPerGroup+" needs the "+attrDedupScope+" "+scopeMessageGroup)
	}
	maps.DeleteFunc(next, func(_, value string) bool { return value == "" })
	return next, nil
}

// sameValue compares an attribute's values, policies as JSON.
func sameValue(name, a, b string) bool {
	if a == b || !strings.HasSuffix(name, "Policy") {
		return a == b
	}
	var left, right any
	return json.Unmarshal([]byte(a), &left) == nil && json.Unmarshal([]byte(b), &right) == nil && reflect.DeepEqual(left, right)
}

func invalidAttribute(name, reason string) error {
	return fault.New(fault.Invalid, CodeInvalidAttributeValue, "Invalid value for the parameter %s. Reason: %s.", name, reason)
}

func between(low, high int) func(string) (string, error) {
	return func(text string) (string, error) {
		value, err := strconv.Atoi(text)
		if err != nil || value < low || value > high {
			return "", fmt.Errorf("it must be a whole number from %d to %d", low, high)
		}
		return strconv.Itoa(value), nil
	}
}

// anyDelay leaves the upper bound, which depends on a tag, to [checkDelay].
func anyDelay(text string) (string, error) {
	if value, err := between(0, maxRetention)(text); err == nil {
		return value, nil
	}
	return between(0, maxDelay)(text)
}

func oneOf(allowed ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if !slices.Contains(allowed, text) {
			return "", fmt.Errorf("it must be %s", strings.Join(allowed, " or "))
		}
		return text, nil
	}
}

func boolean(text string) (string, error) { return oneOf("true", "false")(strings.ToLower(text)) }

func stillFIFO(text string) (string, error) {
	if !strings.EqualFold(text, "true") {
		return "", invalidAttribute(attrFIFO, "Modifying queue type is not supported")
	}
	return "true", nil
}

func optionalText(normalize func(string) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		switch {
		case text == "":
			return "", nil
		case len(text) > maxTextSize:
			return "", fmt.Errorf("it is longer than %d bytes", maxTextSize)
		case !validText(text):
			return "", errors.New("it holds a character that is not allowed")
		}
		return normalize(text)
	}
}

func checkJSONObject(text string) error {
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &members) != nil || members == nil {
		return errors.New("it must be a JSON object")
	}
	return nil
}
