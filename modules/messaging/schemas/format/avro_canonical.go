package format

import (
	"encoding/json"
	"slices"
	"strings"
)

// canonicalAvro spells a valid schema in one way: full names, primitives as plain names, and nothing that
// goes without saying. The specification's Parsing Canonical Form would also drop defaults, logical
// types and pii marks, and a version that changes only those must still be a new one.
func canonicalAvro(text string) []byte {
	document, _ := decode([]byte(text))
	canonical, _ := json.Marshal(canonicalType(document, "")) //nolint:errchkjson // it came from JSON
	return canonical
}

func canonicalType(node any, namespace string) any {
	switch node := node.(type) {
	case string:
		if jsonKinds[node] != "" && definingKeys[node] == "" {
			return node
		}
		return absoluteName(namespace, node)
	case []any:
		for i := range node {
			node[i] = canonicalType(node[i], namespace)
		}
	case map[string]any:
		return canonicalObject(node, namespace)
	}
	return node
}

func canonicalObject(node map[string]any, namespace string) any {
	switch key := definingKeys[attribute[string](node, "type")]; key {
	case "":
		if node["type"] = canonicalType(node["type"], namespace); len(node) == 1 {
			return node["type"]
		}
	case "items", "values":
		node[key] = canonicalType(node[key], namespace)
	default:
		if own, given := node["namespace"].(string); given {
			namespace = own
		}
		name := absoluteName(namespace, attribute[string](node, "name"))
		node["name"], namespace = name, name[:strings.LastIndexByte(name, '.')]
		delete(node, "namespace")
		sortAliases(node, func(alias string) string { return absoluteName(namespace, alias) })
		for _, field := range attribute[[]any](node, "fields") {
			if field, ok := field.(map[string]any); ok {
				if field["type"] = canonicalType(field["type"], namespace); field["order"] == "ascending" {
					delete(field, "order")
				}
				sortAliases(field, func(alias string) string { return alias })
			}
		}
	}
	return node
}

// absoluteName always has a dot, so that a name outside any namespace stays so inside one.
func absoluteName(namespace, name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

func sortAliases(node map[string]any, spell func(string) string) {
	var aliases []string
	for _, alias := range attribute[[]any](node, "aliases") {
		written, _ := alias.(string)
		aliases = append(aliases, spell(written))
	}
	slices.Sort(aliases)
	if node["aliases"] = aliases; len(aliases) == 0 {
		delete(node, "aliases")
	}
}
