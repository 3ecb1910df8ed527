package topic

import (
	"regexp"
	"strings"

	"sluice/modules/messaging/queue"
)

const (
	maxNameLength = 256
	fifoSuffix    = ".fifo"
)

var nameForm = regexp.MustCompile(`^[\w-]+(\.fifo)?$`)

// Ref names a topic.
type Ref struct {
	Account string // empty for the caller's own
	Region  string // empty for whichever has the name, if only one does
	Name    string
}

// ARN needs all three parts.
func (r Ref) ARN() string { return "arn:aws:sns:" + r.Region + ":" + r.Account + ":" + r.Name }

// FIFO tells a topic's kind by its name.
func (r Ref) FIFO() bool { return strings.HasSuffix(r.Name, fifoSuffix) }

func validName(name string) bool { return len(name) <= maxNameLength && nameForm.MatchString(name) }

// ParseARN reads a topic's ARN, or a subscription's, which goes on with an id. Errors name the parameter.
func ParseARN(parameter, arn string) (ref Ref, subscriptionID string, _ error) {
	parts := strings.SplitN(arn, ":", 7)
	switch {
	case arn == "":
		return ref, "", Invalid("%s Reason: no value for required parameter", parameter)
	case len(parts) < 6:
		return ref, "", Invalid("%s Reason: An ARN must have at least 6 elements, not %d", parameter, len(parts))
	case parts[0] != "arn" || parts[2] != "sns" || parts[3] != queue.RegionOf(parts[3]) || parts[4] == "" || parts[5] == "":
		return ref, "", Invalid("%s Reason: It must be like arn:aws:sns:<region>:<account id>:<name>", parameter)
	case len(parts) == 7:
		subscriptionID = parts[6]
	}
	return Ref{Account: parts[4], Region: parts[3], Name: parts[5]}, subscriptionID, nil
}
