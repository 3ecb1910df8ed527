package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sluice/modules/identity"
	"sluice/modules/queue/internal/db"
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
	if _, err := jsonObject(text); err != nil {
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
	return invalidParameter("Invalid value for the parameter %s: %s.", attrRedrive, reason)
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
	case slices.ContainsFunc(policy.Sources, func(arn string) bool { return arnName(arn) == "" }):
		return "", errors.New("each of sourceQueueArns must be a queue's ARN")
	}
	return text, nil
}

func (a queueAttributes) acceptsDeadLettersOf(sourceARN string) bool {
	policy := redriveAllowPolicy{Permission: "allowAll"}
	_ = json.Unmarshal([]byte(a[attrRedriveAllow]), &policy) // absent, or checked when it was set
	return policy.Permission == "allowAll" ||
		slices.ContainsFunc(policy.Sources, func(arn string) bool { return sameQueue(arn, sourceARN) })
}

// deadLetterName returns the queue that the redrive policy names, if there is one.
func (a queueAttributes) deadLetterName() *string {
	policy, _ := parseRedrivePolicy(a[attrRedrive]) // absent, or checked when it was set
	return orNull(arnName(policy.TargetARN))
}

// checkDeadLetterTarget makes sure that the queue with these attributes may use the target that they name.
func checkDeadLetterTarget(ctx context.Context, conn db.DBTX, t *identity.Tenant, sourceARN string, source queueAttributes) error {
	policy, err := parseRedrivePolicy(source[attrRedrive])
	if err != nil {
		return err
	}
	if sameQueue(policy.TargetARN, sourceARN) {
		return invalidRedrive("a queue cannot be its own dead-letter queue")
	}
	row, err := getQueue(ctx, conn, ownName(t, policy.TargetARN))
	if errors.Is(err, ErrNoQueue) {
		return invalidRedrive("the dead-letter target does not exist")
	} else if err != nil {
		return err
	}
	target, err := decodeMap(row.TenantQueue.Attributes)
	switch {
	case err != nil:
		return err
	case queueAttributes(target).fifo() != source.fifo():
		return invalidRedrive("the dead-letter queue must be of the same type as its source")
	case !queueAttributes(target).acceptsDeadLettersOf(sourceARN):
		return invalidRedrive("the target's " + attrRedriveAllow + " does not allow this queue")
	}
	return nil
}

// ownName returns the queue name in an ARN of the tenant's, and "" for any other text.
func ownName(t *identity.Tenant, arn string) string {
	if accountID, name, _ := splitARN(arn); accountID == t.AccountID {
		return name
	}
	return ""
}

// DeadLetterName returns the queue that the redrive policy among attributes names, or "" if there is no valid one.
func DeadLetterName(attributes map[string]string) string {
	policy, err := parseRedrivePolicy(attributes[attrRedrive])
	if err != nil {
		return ""
	}
	return arnName(policy.TargetARN)
}
