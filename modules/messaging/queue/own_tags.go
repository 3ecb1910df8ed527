package queue

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/lineage"
	"sluice/modules/platform/notify"
)

// The tags that change how a queue delivers.
const (
	TagPush            = ownTagPrefix + "push"
	TagPushConcurrency = ownTagPrefix + "push-concurrency"
	TagPaused          = ownTagPrefix + "paused"
	TagLongDelays      = ownTagPrefix + "long-delays"

	// MaxPushConcurrency is the most that [TagPushConcurrency] may ask for.
	MaxPushConcurrency = 256
)

// lineageGrace holds the seconds by which a long delay has put off a message's retention, and so its "SentAt".
const lineageGrace = ownTagPrefix + "grace"

// checkOwnTags checks the values that a change brings.
func (s *Service) checkOwnTags(before, after map[string]string) error {
	for _, rule := range []struct {
		key   string
		check func(string) (string, error)
	}{
		{TagPush, s.pushTarget},
		{TagPushConcurrency, between(1, MaxPushConcurrency)},
		{TagPaused, oneOf("true", "false")},
		{TagLongDelays, oneOf("true", "false")},
	} {
		value, given := after[rule.key]
		if old, had := before[rule.key]; !given || had && old == value {
			continue
		}
		if _, err := rule.check(value); err != nil {
			return invalidParameter("The tag %s is invalid: %v.", rule.key, err)
		}
	}
	if after[TagPush] != "" && after[TagPipeline] == PipelineIn {
		return invalidParameter("The tags %s and %s=%s would both take the queue's messages: keep one.", TagPush, TagPipeline, PipelineIn)
	}
	return nil
}

// pushTarget refuses at once an address that is written out. Where a name leads is checked on each call.
func (s *Service) pushTarget(text string) (string, error) {
	if !notify.IsWebhookURL(text) {
		return "", errors.New("it must be an http or https URL")
	}
	if text == notify.HostOnly(text) {
		return "", errors.New("it is cut short, as it is shown to anyone but an admin")
	}
	target, _ := url.Parse(text) // as above
	if address, err := netip.ParseAddr(target.Hostname()); err == nil {
		return text, s.guard.Check(address)
	}
	return text, nil
}

// checkPush is for a change of tags. Whoever points a queue somewhere decides where the tenant's data goes, and receives it.
func (r *rights) checkPush(act Action, before, after *queue) error {
	switch target := after.tags[TagPush]; {
	case target == before.tags[TagPush]:
		return nil
	case !r.Roles.Has(identity.RoleAdmin):
		return r.refuse(act, after.arn, i18n.T("тег %s решает, куда уходят данные, поэтому нужна роль %s",
			"the tag %s decides where data goes, so it needs the role %s").With(TagPush, identity.RoleAdmin))
	case target == "":
		return nil
	}
	return cmp.Or(r.needPII(act, after), r.checkPolicy(ActionReceive, after))
}

// shownTags returns the tags as the caller may read them.
func (q *storedQueue) shownTags(c *identity.Caller) map[string]string {
	if c.Roles.Manages() {
		return q.allTags
	}
	return redactTags(q.allTags)
}

// redactTags cuts a push target after its host, since the rest may be a secret.
func redactTags(tags map[string]string) map[string]string {
	if tags[TagPush] != "" {
		tags = maps.Clone(tags)
		tags[TagPush] = notify.HostOnly(tags[TagPush])
	}
	return tags
}

func longestDelay(retention int32, tags map[string]string) int32 {
	if tags[TagLongDelays] == "true" {
		return max(retention, maxDelay)
	}
	return maxDelay
}

// checkDelay holds a queue's own delay to what its tags and retention allow.
func checkDelay(attributes queueAttributes, tags map[string]string) error {
	if longest := longestDelay(attributes.number(attrRetention), tags); attributes.number(attrDelay) > longest {
		return invalidAttribute(attrDelay, fmt.Sprintf("it must be a whole number from 0 to %d; with the tag %s=true it may reach the %s", longest, TagLongDelays, attrRetention))
	}
	return nil
}

// postponeRetention keeps a long delay from using up the time in which its message can be received.
func (e *envelope) postponeRetention() {
	values := lineage.Lineage(e.Lineage).Values()
	values[lineageGrace] = strconv.Itoa(int(e.Delay))
	e.Grace, e.Lineage = e.Delay, string(lineage.New(values))
}

// undoGrace gives a stored message its true time of sending.
func (m *Message) undoGrace() {
	values := m.Lineage.Values()
	grace, _ := strconv.Atoi(values[lineageGrace]) // absent is 0
	delete(values, lineageGrace)
	m.SentAt, m.Lineage = m.SentAt.Add(-time.Duration(grace)*time.Second), lineage.New(values)
}
