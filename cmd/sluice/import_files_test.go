package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnExportsFolderGivesItsPagesInOrder(t *testing.T) {
	folder := t.TempDir()
	_, err := findImportFiles(folder)
	require.ErrorContains(t, err, "neither result.json nor messages.html")

	var want []string
	for _, name := range []string{"chat_01/messages.html", "chat_01/messages2.html", "chat_01/messages10.html", "chat_02/messages.html"} {
		path := filepath.Join(folder, "chats", name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte("<html>"), 0o600))
		want = append(want, path)
	}
	assert.Equal(t, want, exportFiles(folder))
	assert.Equal(t, want[:3], exportFiles(filepath.Dir(want[0])))
}
