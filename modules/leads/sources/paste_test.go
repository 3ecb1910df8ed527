package sources

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParsePaste(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"@GoJobs\r\nt.me/s/one_a?before=5\rtwo_b\n\n":                        "gojobs one_a two_b",
		"https://t.me/one_a/17,https://telegram.me/two_b;@three":             "one_a two_b three",
		"one_a, two_b; three":                                                "one_a two_b three",
		"1. Go jobs — https://t.me/one_a.\n2) [Rust](https://t.me/two_b)":    "one_a two_b",
		"• @one_a (Node.js, удалёнка)\n- \u200b@two_b,":                      "one_a two_b",
		"tg://resolve?domain=one_a web.telegram.org/k/#@two_b three.t.me":    "one_a two_b three",
		"hr@a.example\n@one_a at 12:30":                                      "bad_address one_a",
		"My channels:\n@one_a":                                               "bad_address one_a",
		"t.me/+AbC t.me/joinchat/x t.me/c/1/2 t.me/addlist/x @1x @../../etc": "private_channel private_channel private_channel folder_link bad_address bad_address",
		"HTTPS://A.example/rss?tags=go,sql#top\nb.example/feed\nc.example":   "https://a.example/rss?tags=go,sql https://b.example/feed https://c.example",
		"https://anna:secret@a.example/rss ftp://a.example/rss":              "https://a.example/rss bad_address",
		"Нужен верстальщик\nFigma, Tilda\n@one_a":                            "bad_address bare_word bare_word one_a",
		"We need a writer, ask @one_a\nRemote":                               "one_a bare_word",
		"Senior Go developer, remote":                                        "bad_address bare_word",
		"one_a\nне канал\ntwo_b":                                             "one_a bad_address two_b",
		"Каналы:\none_a ,two_b":                                              "bad_address one_a two_b",
		"123456:secret_-x":                                                   "123456",
	} {
		var got []string
		candidates, isPost := parsePaste(text)
		assert.False(t, isPost, text)
		for _, c := range candidates {
			if got = append(got, c.key); c.refusal != nil {
				got[len(got)-1] = failureOf(c.refusal).Code
			}
			assert.NotContains(t, c.input+c.address, "secret")
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func FuzzParsePaste(f *testing.F) {
	f.Add("1. @one_a, t.me/two_b https://u:p@a.example/rss 1:a")
	f.Fuzz(func(t *testing.T, text string) {
		candidates, _ := parsePaste(text)
		for _, c := range candidates {
			if c.refusal == nil {
				assert.Regexp(t, map[string]string{KindChannel: `^\w+$`, KindBot: `^\d+$`, KindFeed: `^https?://`}[c.kind], c.key)
			}
		}
	})
}

func TestAFeedsSecretsAreSetApart(t *testing.T) {
	t.Parallel()
	for pasted, shown := range map[string]string{
		"https://ann:hunter2@jobs.example/rss?tag=go":       "https://jobs.example/rss?tag=go",
		"https://jobs.example/rss?api_key=hunter2&tag=go":   "https://jobs.example/rss?api_key=…&tag=go",
		"https://jobs.example/rss?keyword=go&Token=hunter2": "https://jobs.example/rss?keyword=go&Token=…",
	} {
		assert.Equal(t, &candidate{input: shown, kind: KindFeed, key: shown, address: shown, secret: pasted}, parseEntry(pasted))
	}
}
