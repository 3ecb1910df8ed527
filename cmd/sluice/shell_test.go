package main

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShellQuoteSurvivesAShell(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "http://127.0.0.1:9324", "it's", `$(echo x) "$HOME" \ ; *`, "~", "two\nlines", "ключ"} {
		output, err := exec.CommandContext(t.Context(), "sh", "-c", "VALUE="+shellQuote(text)+`; printf %s "$VALUE"`).Output()
		require.NoError(t, err)
		assert.Equal(t, text, string(output))
	}
}
