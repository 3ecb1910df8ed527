package filter

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Index finds which of many policies accept a message. It files each alternative under its rarest exact
// values or, if it has none, under a field that it needs, so a message meets few that it does not match.
type Index struct {
	byValue map[fieldValue][]*candidate
	byPath  map[string][]*candidate
	always  []*candidate
	wanted  map[string]bool // the clauses' paths, and those that lead to them
}

type fieldValue struct {
	path string
	value
}

type candidate struct {
	id      int
	clauses []*clause
}

// NewIndex takes policies by their ids.
func NewIndex(policies map[int]*Policy) *Index {
	x := &Index{byValue: map[fieldValue][]*candidate{}, byPath: map[string][]*candidate{}, wanted: map[string]bool{}}
	var all []*candidate
	uses := map[fieldValue]int{}
	for id, policy := range policies {
		for _, clauses := range policy.alternatives {
			all = append(all, &candidate{id, clauses})
			for _, c := range clauses {
				x.want(c.path)
				for _, v := range c.exact {
					uses[fieldValue{c.path, v}]++
				}
			}
		}
	}
	for _, filed := range all {
		x.file(filed, uses)
	}
	return x
}

func (x *Index) want(path string) {
	for end := len(path); end >= 0 && !x.wanted[path[:end]]; end = strings.LastIndexByte(path[:end], '.') {
		x.wanted[path[:end]] = true
	}
}

func (x *Index) file(filed *candidate, uses map[fieldValue]int) {
	var rarest, needed *clause
	fewest := math.MaxInt
	for _, c := range filed.clauses {
		if c.absent {
			continue
		}
		if needed = c; c.present || len(c.tests) > 0 {
			continue
		}
		shared := 0
		for _, v := range c.exact {
			shared += uses[fieldValue{c.path, v}]
		}
		if shared < fewest {
			rarest, fewest = c, shared
		}
	}
	switch {
	case rarest != nil:
		for _, v := range rarest.exact {
			key := fieldValue{rarest.path, v}
			x.byValue[key] = append(x.byValue[key], filed)
		}
	case needed != nil:
		x.byPath[needed.path] = append(x.byPath[needed.path], filed)
	default:
		x.always = append(x.always, filed)
	}
}

// maxComparisons bounds one message's matching, since a long array against long lists of operators would take minutes.
// A text counts once more for each bytesPerComparison of it.
const (
	maxComparisons     = 20_000_000
	bytesPerComparison = 256
)

var errTooMuchWork = fmt.Errorf("matching it against the topic's filter policies would take more than %d comparisons: shorten its arrays, or their lists", maxComparisons)

// Match returns the ids of the policies that accept the fields, in order.
func (x *Index) Match(fields Fields) (ids []int, _ error) {
	sizes, left := make(map[string]int, len(fields)), maxComparisons
	for path, values := range fields {
		for _, v := range values {
			sizes[path] += 1 + len(v.text)/bytesPerComparison
		}
	}
	fails := func(asked *clause) bool {
		left -= asked.operands * sizes[asked.path]
		return left < 0 || !asked.holds(fields)
	}
	try := func(candidates []*candidate) {
		for _, c := range candidates {
			if left >= 0 && !slices.ContainsFunc(c.clauses, fails) {
				ids = append(ids, c.id)
			}
		}
	}
	try(x.always)
	seen := map[fieldValue]bool{} // an array may repeat a value any number of times
	for path, values := range fields {
		try(x.byPath[path])
		for _, v := range values {
			if key := (fieldValue{path, v}); x.byValue[key] != nil && !seen[key] {
				seen[key] = true
				try(x.byValue[key])
			}
		}
	}
	if left < 0 {
		return nil, errTooMuchWork
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
