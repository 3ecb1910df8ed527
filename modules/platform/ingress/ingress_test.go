package ingress

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
)

func FuzzRepair(f *testing.F) {
	for _, seed := range []string{"привет", "a\x00\xff", `\ud83d\ude00`, `\ud83d\u0000`, `\\ud800\\\uDC00`} {
		f.Add(seed)
	}
	cleaner := New(nil)
	f.Fuzz(func(t *testing.T, text string) {
		clean := cleaner.String(text)
		require.True(t, utf8.ValidString(clean))
		require.NotContains(t, clean, "\x00")
		require.Equal(t, utf8.RuneCountInString(text), utf8.RuneCountInString(clean))

		// A repaired document is strictly valid, and says what the lenient decoder read.
		document := []byte(`"` + text + `"`)
		var lenient, repaired string
		if json.Unmarshal(document, &lenient) == nil {
			document = cleaner.JSON(document)
			require.True(t, jsontext.Value(document).IsValid(), "%s", document)
			require.NoError(t, json.Unmarshal(document, &repaired))
			require.Equal(t, cleaner.String(lenient), repaired)
		}
	})
}
