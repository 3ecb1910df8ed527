package search

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`Go-разработчик "полная занятость`, `100% c# a_b \`, `""`, " "} {
		f.Add(seed)
	}
	plainPattern := regexp.MustCompile(`^%([^%_\\]|\\[%_\\])+%$`)
	f.Fuzz(func(t *testing.T, typed string) {
		q, err := Parse(typed)
		if err != nil {
			require.Greater(t, len(typed), maxLength)
			return
		}
		require.Equal(t, strings.TrimSpace(typed) == "", q.IsZero())
		for _, pattern := range append(q.Literals, q.Substrings...) {
			require.Regexp(t, plainPattern, pattern, "no wildcard of the user's")
		}
	})
}
