package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSchemaCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	record := func(fields string) string { return `{"type":"record","name":"R","fields":[` + fields + `]}` }
	for name, text := range map[string]string{
		"1.avsc":      record(``),
		"2.json":      "\ufeff" + record(`{"name":"total","type":"int","default":0}`) + "\r\n",
		"3.json":      record(`{"name":"total","type":"int"}`),
		"open.json":   `{"type":"object"}`,
		"strict.json": `{"type":"object","required":["total"]}`,
		"broken.json": `{"type":`,
	} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	for _, c := range []struct {
		args   string
		status exitStatus
		says   string
	}{
		{"2.json 3.json --mode FULL", 0, "compatible under FULL (AVRO)"},
		{"1.avsc 3.json", 1, "field 'total'"},
		{"--mode=forward 1.avsc 3.json", 0, "FORWARD"},
		{"1.avsc 2.json 3.json", 0, "BACKWARD"},
		{"1.avsc 2.json 3.json --mode BACKWARD_TRANSITIVE", 1, "incompatible with 1.avsc"},
		{"open.json strict.json", 1, "field 'total'"},
		{"open.json strict.json --mode NONE", 0, "(JSON)"},
		{"open.json strict.json --type avro", 2, "open.json is not a valid AVRO schema"},
		{"open.json broken.json", 2, "broken.json"},
		{"open.json absent.json", 2, "absent.json"},
		{"open.json open.json --mode SIDEWAYS", 2, "SIDEWAYS"},
		{"open.json", 2, "then the new"},
	} {
		var output strings.Builder
		root := rootCommand()
		root.Writer, root.ErrWriter = &output, &output
		err := root.Run(t.Context(), strings.Fields("sluice schema check "+c.args))
		status, _ := errors.AsType[exitStatus](err)
		assert.Equal(t, c.status, status, c.args)
		assert.Equal(t, c.status == 0, err == nil, c.args)
		assert.Contains(t, output.String(), c.says, c.args)
	}
}
