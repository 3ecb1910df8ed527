package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sluice/modules/platform/postgres"
)

const (
	maxReceiveCount   = 1000
	maxAllowedSources = 10
)

type redrivePolicy struct {
	TargetARN   string `json:"deadLetterTargetArn"`
	MaxReceives int32  `json:"maxReceiveCount"`
}

func parseRedrivePolicy(text string) (redrivePolicy, error) {
	if err := checkJSONObject(text); err != nil {
		return redrivePolicy{}, err
	}
	var given struct {
		TargetARN   string          `json:"deadLetterTargetArn"`
		MaxReceives json.RawMessage `json:"maxReceiveCount"` // a number, or a string that holds one
	}
	if json.Unmarshal([]byte(text), &given) != nil || given.TargetARN == "" {
		return redrivePolicy{}, invalidRedrive("it needs a deadLetterTargetArn")
	}
	count, err := strconv.ParseInt(strings.Trim(string(given.MaxReceives), `"`), 10, 32)
	if err != nil || count < 1 || count > maxReceiveCount {
		return redrivePolicy{}, invalidRedrive(fmt.Sprintf("it needs a maxReceiveCount from 1 to %d", maxReceiveCount))
	}
	return redrivePolicy{TargetARN: given.TargetARN, MaxReceives: int32(count)}, nil
}

func normalizeRedrivePolicy(text string) (string, error) {
	policy, err := parseRedrivePolicy(text)
	if err != nil {
		return "", err
	}
	normalized, err := json.Marshal(policy)
	return string(normalized), err
}

func invalidRedrive(reason string) error {
	return invalidParameter("Invalid value for the parameter %s. Reason: %s.", attrRedrive, reason)
}

type redriveAllowPolicy struct {
	Permission string   `json:"redrivePermission"`
	Sources    []string `json:"sourceQueueArns"`
}

func normalizeRedriveAllowPolicy(text string) (string, error) {
	var policy redriveAllowPolicy
	if json.Unmarshal([]byte(text), &policy) != nil {
		return "", errors.New("it must be a JSON object with redrivePermission and, for byQueue, a list sourceQueueArns")
	}
	byQueue := policy.Permission == "byQueue"
	switch {
	case !byQueue && policy.Permission != "allowAll" && policy.Permission != "denyAll":
		return "", errors.New("redrivePermission must be allowAll, denyAll or byQueue")
	case !byQueue && len(policy.Sources) > 0:
		return "", errors.New("sourceQueueArns goes only with byQueue")
	case byQueue && (len(policy.Sources) == 0 || len(policy.Sources) > maxAllowedSources):
		return "", fmt.Errorf("byQueue needs 1 to %d sourceQueueArns", maxAllowedSources)
	case slices.ContainsFunc(policy.Sources, func(arn string) bool { return ParseARN(arn).Name == "" }):
		return "", errors.New("each of sourceQueueArns must be a queue's ARN")
	}
	return text, nil
}

func (a queueAttributes) acceptsDeadLettersOf(source Ref) bool {
	policy := redriveAllowPolicy{Permission: "allowAll"}
	_ = json.Unmarshal([]byte(a[attrRedriveAllow]), &policy) // absent, or checked when it was set
	return policy.Permission == "allowAll" ||
		slices.ContainsFunc(policy.Sources, func(arn string) bool { return ParseARN(arn) == source })
}

// deadLetterTarget returns the queue that the redrive policy names, or the zero Ref.
func (a queueAttributes) deadLetterTarget() Ref {
	policy, _ := parseRedrivePolicy(a[attrRedrive]) // absent, or checked when it was set
	return ParseARN(policy.TargetARN)
}

// checkDeadLetterTarget makes sure that the queue, and the caller, may use the target that its redrive policy names.
func (r *rights) checkDeadLetterTarget(ctx context.Context, tx *postgres.Tx, act Action, source *storedQueue) error {
	ref := source.attributes.deadLetterTarget()
	if err := r.checkCaller(act, ref); err != nil {
		return err
	}
	if ref.Account == source.Account && ref.Region != source.Region {
		return invalidRedrive("the dead-letter target must be in the queue's own region, " + source.Region)
	}
	target, err := loadQueue(ctx, source.Scope, tx, ref)
	switch {
	case errors.Is(err, ErrNoQueue), ref.Account != source.Account:
		return invalidRedrive("the dead-letter target does not exist")
	case err != nil:
		return err
	case target.FIFO != source.FIFO:
		return invalidRedrive("the dead-letter queue must be of the same type as its source")
	case !target.attributes.acceptsDeadLettersOf(source.Ref):
		return invalidRedrive("the target's " + attrRedriveAllow + " does not allow this queue")
	}
	return r.checkRoute(ctx, tx, act, source.queue, target.queue)
}
