package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Aliases can repeat a node without end, so these bound what they expand to.
const (
	maxNodes = 1_000_000
	maxDepth = 200
)

// reader walks a document and keeps its first fault, so that its user reads on as if there were none.
type reader struct {
	err   error
	nodes int
}

// member is one entry of a mapping.
type member struct {
	key   string
	line  int
	value *yaml.Node
}

func (r *reader) fail(line int, format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf("line %d: "+format, append([]any{line}, args...)...))
}

// visit follows an alias. It returns nil for nothing, and for everything after a fault.
func (r *reader) visit(n *yaml.Node, depth int) *yaml.Node {
	if n == nil {
		return nil
	}
	if r.nodes += 1 + len(cmp.Or(n.Alias, n).Value)/64; r.nodes > maxNodes || depth > maxDepth {
		r.fail(n.Line, "the file is nested too deeply, or its aliases expand too far")
	}
	if n = cmp.Or(n.Alias, n); r.err != nil || n.ShortTag() == "!!null" {
		return nil
	}
	return n
}

// expect is visit for a node that must be of one kind.
func (r *reader) expect(n *yaml.Node, depth int, kind yaml.Kind, what, shape string) *yaml.Node {
	if n = r.visit(n, depth); n == nil {
		return &yaml.Node{}
	} else if n.Kind != kind {
		r.fail(n.Line, "%s must be %s", what, shape)
		return &yaml.Node{}
	}
	return n
}

// members returns a mapping's own entries, and then those that it merges with "<<".
func (r *reader) members(n *yaml.Node, what string, depth int) (all []member) {
	var merged []member
	lines := map[string]int{}
	for pair := range slices.Chunk(r.expect(n, depth, yaml.MappingNode, what, "a mapping of names to values").Content, 2) {
		m := member{r.text(pair[0], "a key of "+what), pair[0].Line, pair[1]}
		switch first, repeated := lines[m.key]; {
		case repeated:
			r.fail(m.line, "%.100q is already on line %d", m.key, first)
		case pair[0].ShortTag() != "!!merge":
			all, lines[m.key] = append(all, m), m.line
		case m.value.Kind != yaml.SequenceNode:
			merged = append(merged, r.members(m.value, what, depth+1)...)
		default:
			for _, source := range m.value.Content {
				merged = append(merged, r.members(source, what, depth+1)...)
			}
		}
	}
	for _, m := range merged {
		if _, overridden := lines[m.key]; !overridden {
			all, lines[m.key] = append(all, m), m.line
		}
	}
	return all
}

// fields reads a mapping that may have only the given keys.
func (r *reader) fields(n *yaml.Node, what string, keys ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for _, m := range r.members(n, what, 0) {
		if values[m.key] = m.value; !slices.Contains(keys, m.key) {
			r.fail(m.line, "unknown key %.100q in %s, which may have %s", m.key, what, strings.Join(keys, ", "))
		}
	}
	return values
}

func (r *reader) list(n *yaml.Node, what string) []*yaml.Node {
	return r.expect(n, 0, yaml.SequenceNode, what, "a list").Content
}

// text returns a scalar as it is written, so that 1.10 and 007 stay what they are.
func (r *reader) text(n *yaml.Node, what string) string {
	return r.expect(n, 0, yaml.ScalarNode, what, "a single value").Value
}

// setting is text for a value. It has YAML's True and FALSE in the lower case that Sluice's own tags are compared in.
func (r *reader) setting(n *yaml.Node, what string) string {
	if n = r.expect(n, 0, yaml.ScalarNode, what, "a single value"); n.Tag == "!!bool" {
		return strings.ToLower(n.Value)
	}
	return n.Value
}

// tag refuses a key without a value, which is what YAML makes of {team:shop}.
func (r *reader) tag(m member) string {
	n := cmp.Or(m.value.Alias, m.value)
	if n.ShortTag() != "!!null" {
		return r.setting(n, "the tag "+m.key)
	} else if n.Value == "" {
		r.fail(m.line, `the tag %.100q has no value: put a space after its colon, or write "" for an empty one`, m.key)
	}
	return n.Value
}

// document returns a single value as it is, and a mapping as JSON.
func (r *reader) document(n *yaml.Node, what string) string {
	if n == nil || cmp.Or(n.Alias, n).Kind != yaml.MappingNode {
		return r.setting(n, what)
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r.value(n, what, 0)) // value makes only what encodes
	return strings.TrimSpace(encoded.String())
}

func (r *reader) value(n *yaml.Node, what string, depth int) any {
	switch n = r.visit(n, depth); {
	case n == nil:
		return nil
	case n.Kind == yaml.MappingNode:
		object := map[string]any{}
		for _, m := range r.members(n, what, depth) {
			object[m.key] = r.value(m.value, what, depth+1)
		}
		return object
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = r.value(item, what, depth+1)
		}
		return items
	case n.ShortTag() == "!!bool":
		return strings.EqualFold(n.Value, "true")
	case n.ShortTag() == "!!int" || n.ShortTag() == "!!float":
		return number(n.Value)
	}
	return n.Value
}

// number spells as JSON a decimal that only YAML takes, such as .5 or 1_000. A code such as 007, 0x1F or +7900 stays text.
func number(written string) any {
	if json.Valid([]byte(written)) {
		return json.RawMessage(written)
	}
	isCode := strings.HasPrefix(written, "+") || strings.HasPrefix(written, "0") && !strings.HasPrefix(written, "0.")
	if parsed, err := strconv.ParseFloat(strings.ReplaceAll(written, "_", ""), 64); err == nil && !isCode {
		return parsed
	}
	return written
}
