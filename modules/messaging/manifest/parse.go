// Package manifest makes queues, topics and subscriptions be as a YAML file describes them.
//
// [Parse] checks the file's shape. [Target.Apply] leaves the rules to the queue and topic services,
// which it calls in one transaction, so a file takes effect whole or not at all.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"sluice/modules/messaging/queue"
	"sluice/modules/messaging/topic"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 4 << 20

// File is what should exist.
type File struct {
	Region string // empty if it names none
	Queues []Queue
	Topics []Topic
}

// Resource is what queues and topics have in common.
type Resource struct {
	Name             string
	Line             int // 0 if it is from no file
	Attributes, Tags map[string]string
}

// Queue is a queue of a file.
type Queue struct {
	Resource

	DeadLetter  string // a queue's name
	MaxReceives int
}

// Topic is a topic of a file. A subscription has its queue's name.
type Topic struct {
	Resource

	Subscriptions []Resource
}

// Parse reads a file. An error names its line.
func Parse(source io.Reader) (*File, error) {
	text, err := io.ReadAll(io.LimitReader(source, MaxBytes+1))
	if err != nil {
		return nil, err
	} else if len(text) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	}
	var document, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err = decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty: expected queues or topics")
	}
	r := &reader{}
	for err == nil {
		if err = decoder.Decode(&next); err == nil && r.visit(next.Content[0], 0) != nil {
			r.fail(next.Line, "a second document starts here, and a file has only one")
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, explain(text, err)
	}

	top := r.fields(document.Content[0], "the file", "region", "queues", "topics")
	f := &File{Region: r.text(top["region"], "region")}
	if f.Region != "" && f.Region != queue.RegionOf(f.Region) {
		r.fail(top["region"].Line, "region must be a name such as us-east-1")
	}
	for _, m := range r.members(top["queues"], "queues", 0) {
		f.Queues = append(f.Queues, r.queue(m))
	}
	for _, m := range r.members(top["topics"], "topics", 0) {
		f.Topics = append(f.Topics, r.topic(m))
	}
	return f, r.err
}

// slips are what copying from a page or a chat does to a file. YAML's own errors name neither them nor, often, their line.
var slips = []struct {
	form *regexp.Regexp
	says string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown code fence: remove it"},
	{regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`), "is indented with a tab: use spaces"},
	{regexp.MustCompile(`(?m)(^ *-?|:)\x{a0}`), "has a no-break space: use an ordinary one"},
}

// explain adds its likely cause to an error of syntax.
func explain(text []byte, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	for _, slip := range slips {
		if at := slip.form.FindIndex(text); at != nil {
			return fmt.Errorf("%s (line %d %s)", message, 1+bytes.Count(text[:at[0]], []byte("\n")), slip.says)
		}
	}
	return errors.New(message)
}

func (r *reader) resource(name string, line int, fields map[string]*yaml.Node) Resource {
	resource := Resource{Name: name, Line: line, Attributes: map[string]string{}, Tags: map[string]string{}}
	for _, m := range r.members(fields["attributes"], "attributes", 0) {
		resource.Attributes[m.key] = r.document(m.value, "the attribute "+m.key)
	}
	for _, m := range r.members(fields["tags"], "tags", 0) {
		resource.Tags[m.key] = r.tag(m)
	}
	return resource
}

func (r *reader) queue(m member) Queue {
	fields := r.fields(m.value, "a queue", "attributes", "deadLetter", "tags")
	q := Queue{Resource: r.resource(m.key, m.line, fields)}
	if n := fields["deadLetter"]; n != nil {
		dead := r.fields(n, "deadLetter", "queue", "maxReceiveCount")
		q.DeadLetter = r.text(dead["queue"], "queue")
		q.MaxReceives, _ = strconv.Atoi(r.text(dead["maxReceiveCount"], "maxReceiveCount"))
		if q.DeadLetter == "" || q.MaxReceives == 0 {
			r.fail(n.Line, "deadLetter needs a queue, and a maxReceiveCount of 1 or more")
		} else if q.Attributes[attrRedrive] != "" {
			r.fail(n.Line, "give either deadLetter or the attribute %s", attrRedrive)
		}
	}
	return q
}

func (r *reader) topic(m member) Topic {
	fields := r.fields(m.value, "a topic", "attributes", "subscriptions", "tags")
	t := Topic{Resource: r.resource(m.key, m.line, fields)}
	lines := map[string]int{}
	for _, n := range r.list(fields["subscriptions"], "subscriptions") {
		given := r.fields(n, "a subscription", "queue", "raw", "filter", "attributes")
		s := r.resource(r.text(given["queue"], "queue"), n.Line, given)
		if s.Name == "" {
			r.fail(n.Line, "a subscription needs a queue")
		} else if first, repeated := lines[s.Name]; repeated {
			r.fail(n.Line, "the queue %.100q is already subscribed on line %d", s.Name, first)
		}
		for key, attribute := range map[string]string{"raw": topic.AttrRaw, "filter": topic.AttrFilter} {
			if given[key] != nil {
				s.Attributes[attribute] = r.document(given[key], key)
			}
		}
		t.Subscriptions, lines[s.Name] = append(t.Subscriptions, s), n.Line
	}
	return t
}
