package queue

import (
	"fmt"
	"strings"

	"sluice/modules/platform/fault"
)

const (
	maxNameLength = 80
	fifoSuffix    = ".fifo"
	defaultRegion = "us-east-1"
)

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
	case name == "":
		return invalidParameter("A queue name cannot be empty.")
	case !validName(name):
		return invalidParameter("A queue name is 1 to %d letters, digits, hyphens or underscores, with %s at the end for a FIFO queue.",
			maxNameLength, fifoSuffix)
	case fifo && !isFIFOName(name):
		return invalidParameter("The name of a FIFO queue must end in %s.", fifoSuffix)
	case !fifo && isFIFOName(name):
		return invalidParameter("A name that ends in %s needs the attribute FifoQueue set to true.", fifoSuffix)
	}
	return nil
}

func formatARN(region, accountID, name string) string {
	if !isWord(region) || len(region) > maxNameLength {
		region = defaultRegion
	}
	return fmt.Sprintf("arn:aws:sqs:%s:%s:%s", region, accountID, name)
}

// splitARN reads a queue's ARN. Its region is ignored.
func splitARN(arn string) (accountID, name string, ok bool) {
	parts := strings.SplitN(arn, ":", 7)
	if len(parts) != 6 || parts[0] != "arn" || parts[2] != "sqs" {
		return "", "", false
	}
	return parts[4], parts[5], true
}

func arnName(arn string) string {
	_, name, _ := splitARN(arn)
	return name
}

// sameQueue compares two ARNs.
func sameQueue(a, b string) bool {
	accountA, nameA, ok := splitARN(a)
	accountB, nameB, _ := splitARN(b)
	return ok && accountA == accountB && nameA == nameB
}

// excerpt shortens a caller's text for an error message.
func excerpt(text string) string { return fmt.Sprintf("%.100q", text) }

func notFound(format string, args ...any) error {
	return fault.New(fault.NotFound, CodeResourceNotFound, format, args...)
}
