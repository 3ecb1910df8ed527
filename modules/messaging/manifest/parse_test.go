package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const sample = `region: eu-west-1
queues:
  orders: &usual
    attributes: {VisibilityTimeout: 60, Policy: {Statement: [{Sid: "1"}]}}
    tags: {version: 1.10, agent: 007, since: 2026-01-02, город: Пермь, sluice:paused: True, owner: null}
  2024:
    <<: *usual
    tags: {}
    deadLetter: {queue: orders, maxReceiveCount: 3}
  bare:
topics:
  events:
    subscriptions:
      - {queue: orders, raw: True, filter: {kind: [order, "5", 5, 007, .5, +7900, 1_000, false, null], sum: [{numeric: [">", 1.50]}]}}
`

func TestAFileIsReadAsItIsWritten(t *testing.T) {
	f, err := Parse(strings.NewReader(sample))
	require.NoError(t, err)
	attributes, none := map[string]string{"VisibilityTimeout": "60", "Policy": `{"Statement":[{"Sid":"1"}]}`}, map[string]string{}
	assert.Equal(t, &File{
		Region: "eu-west-1",
		Queues: []Queue{
			{Resource: Resource{"orders", 3, attributes, map[string]string{"version": "1.10", "agent": "007", "since": "2026-01-02", "город": "Пермь", "sluice:paused": "true", "owner": "null"}}},
			{Resource{"2024", 6, attributes, none}, "orders", 3},
			{Resource: Resource{"bare", 10, none, none}},
		},
		Topics: []Topic{{Resource{"events", 12, none, none}, []Resource{{"orders", 14, map[string]string{
			"RawMessageDelivery": "true", "FilterPolicy": `{"kind":["order","5",5,"007",0.5,"+7900",1000,false,null],"sum":[{"numeric":[">",1.50]}]}`,
		}, none}}}},
	}, f)

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	require.NoError(t, err)
	for _, saved := range []string{"\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), sample + "---\n", wide} {
		same, err := Parse(strings.NewReader(saved))
		require.NoError(t, err)
		assert.Equal(t, f, same)
	}
}

func TestAFaultNamesItsLine(t *testing.T) {
	bomb := "queues:\n  a:\n    attributes:\n      Policy:\n        a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'p'; c++ {
		bomb += "        " + string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+", ", 9) + "]\n"
	}
	for text, want := range map[string]string{
		"# nothing": "it is empty",
		"Queues:":   `line 1: unknown key "Queues" in the file, which may have region, queues, topics`,
		"queues:\n  a:\n    properties:\n      x: 1":                        `line 3: unknown key "properties" in a queue`,
		"queues:\n  a:\n    deadLetter:\n      queue: b\n      max: 1":      `line 5: unknown key "max"`,
		"queues:\n  a:\n    deadLetter: {queue: b}":                         "line 3: deadLetter needs",
		"queues:\n  a:\n  b:\n  a:":                                         `line 4: "a" is already on line 2`,
		"queues:\n  - a":                                                    "line 2: queues must be a mapping",
		"queues:\n  a: {tags: {x: [1]}}":                                    "line 2: the tag x must be a single value",
		"queues:\n\ta:":                                                     "line 2 is indented with a tab",
		"```yaml\nqueues:\n  a:\n```":                                       "line 1 is a Markdown code fence",
		"region:\u00a0us-east-1\nqueues:":                                   "line 1 has a no-break space",
		"queues:\n  a: {tags: {team:shop}}":                                 `line 2: the tag "team:shop" has no value`,
		"queues: {}\n---\ntopics: {}":                                       "line 2: a second document",
		"region: us east":                                                   "line 1: region",
		"topics:\n  t:\n    subscriptions:\n    - raw: true":                "line 4: a subscription needs a queue",
		"topics:\n  t:\n    subscriptions:\n    - queue: a\n    - queue: a": "line 5: the queue \"a\" is already subscribed on line 4",
		"queues: &q\n  <<: *q":                                              "nested too deeply",
		"queues:\n  a: {tags: {x: \xcf\xe5}}":                               "UTF-8",
		bomb:                                                                "aliases expand too far",
		strings.Repeat("#", MaxBytes+1):                                     "larger than 4 MiB",
	} {
		_, err := Parse(strings.NewReader(text))
		assert.ErrorContains(t, err, want, "%.100s", text)
	}
}
