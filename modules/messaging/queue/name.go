package queue

import (
	"fmt"
	"strings"

	"sluice/modules/platform/fault"
)

const (
	maxNameLength = 80
	fifoSuffix    = ".fifo"

	// DefaultRegion has the queues that are created without one.
	DefaultRegion = "us-east-1"
)

// Ref names a queue.
type Ref struct {
	Account string // empty for the caller's own
	Region  string // empty for whichever has the name, if only one does
	Name    string
}

// Named returns the Ref of a bare name.
func Named(name string) Ref { return Ref{Name: name} }

// ARN needs all three parts.
func (r Ref) ARN() string { return "arn:aws:sqs:" + r.Region + ":" + r.Account + ":" + r.Name }

// IsWhole reports whether it has an account id and a name that a queue could have.
func (r Ref) IsWhole() bool {
	return isWord(r.Account) && len(r.Account) <= maxNameLength && validName(r.Name)
}

// RegionOf returns the region that serves a request signed for the given one: itself, if it is a word.
func RegionOf(signed string) string {
	if !isWord(signed) || len(signed) > maxNameLength {
		return DefaultRegion
	}
	return signed
}

func validName(name string) bool {
	return len(name) <= maxNameLength && isWord(strings.TrimSuffix(name, fifoSuffix))
}

func isFIFOName(name string) bool { return strings.HasSuffix(name, fifoSuffix) }

// isWord reports whether text is made of letters, digits, hyphens and underscores, and is not empty.
func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_'
}

func checkName(name string, fifo bool) error {
	switch {
	case !validName(name):
		return invalidParameter("Can only include alphanumeric characters, hyphens, or underscores. 1 to %d in length", maxNameLength)
	case fifo && !isFIFOName(name):
		return invalidParameter("The name of a FIFO queue must end in %s.", fifoSuffix)
	case !fifo && isFIFOName(name):
		return invalidParameter("A name that ends in %s needs the attribute FifoQueue set to true.", fifoSuffix)
	}
	return nil
}

// ParseARN reads a queue's ARN, and returns the zero Ref for any other text.
func ParseARN(arn string) Ref {
	parts := strings.SplitN(arn, ":", 7)
	if len(parts) != 6 || parts[0] != "arn" || parts[2] != "sqs" {
		return Ref{}
	}
	return Ref{Account: parts[4], Region: RegionOf(parts[3]), Name: parts[5]}
}

// excerpt shortens a caller's text for an error message.
func excerpt(text string) string { return fmt.Sprintf("%.100q", text) }

func notFound(format string, args ...any) error {
	return fault.New(fault.NotFound, CodeResourceNotFound, format, args...)
}
