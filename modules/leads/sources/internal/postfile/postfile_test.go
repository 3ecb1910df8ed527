package postfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/ingress"
)

func readAll(file io.Reader) (posts []pipeline.Post, err error) {
	_, err = Read(file, "", ingress.New(nil), func(post pipeline.Post) error {
		posts = append(posts, post)
		return nil
	})
	return posts, err
}

func mustRead(t *testing.T, file string) []pipeline.Post {
	t.Helper()
	posts, err := readAll(strings.NewReader(file))
	require.NoError(t, err, "%.300s", file)
	return posts
}

func TestOnlyAChannelIsAnExportedPostsOrigin(t *testing.T) {
	t.Parallel()
	posts := mustRead(t, `{"name": "Chat", "type": "private_supergroup", "id": 1, "messages": [
		{"id": 1, "text": "a", "forwarded_from": "Jobs", "forwarded_from_id": "channel9"},
		{"id": 2, "text": "b", "forwarded_from": "Анна", "forwarded_from_id": "user5"}]}`)
	assert.Equal(t, []string{"Jobs", ""}, []string{posts[0].ForwardedFrom, posts[1].ForwardedFrom})
}

func TestEverySpellingOfAFileGivesTheSamePosts(t *testing.T) {
	t.Parallel()
	want := []pipeline.Post{
		{Text: "Нужен \"лендинг\", срочный\nзаказ", DialogID: "jobs", MsgID: new(int64(1001)), MsgAt: time.Date(2026, 1, 31, 9, 30, 0, 0, time.UTC)},
		{Text: `Монитор 27" есть`, DialogID: "import"},
	}
	const (
		quoted = "\"Нужен \"\"лендинг\"\", срочный\nзаказ\""
		clean  = "text,dialogId,msgId,msgAt\n" + quoted + ",jobs,1001,1769851800000\nМонитор 27\" есть,,,\n"
		first  = `{"text":"Нужен \"лендинг\", срочный\nзаказ","dialogId":"jobs","msgId":1001,"msgAt":1769851800000}`
		second = `{"text":"Монитор 27\" есть"}`
	)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)

	for name, file := range map[string]string{
		"clean":       clean,
		"Windows":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":     strings.ReplaceAll(clean, "\n", "\r"),
		"decomposed":  strings.ReplaceAll(clean, "й", "и\u0306"),
		"UTF-16":      utf16,
		"Excel":       "sep=;\nОтчёт;;\n;;\nMsg At;MSG_ID;Dialog Id;note;Text \n31.01.2026 9:30;1 001;jobs;x;" + quoted + ";\n  \n;;;;Монитор 27\" есть\n;;;;",
		"tabs":        "text\tdialogId\tmsgId\tmsgAt\n" + quoted + "\tjobs\t1001.0\t2026-01-31T12:30:00+03:00\nМонитор 27\" есть\t\tNaN",
		"spaced":      "dialogId, text, msgId, msgAt\njobs, " + quoted + " , 1001, 1769851800\ndialogId, text, msgId, msgAt\n, Монитор 27\" есть",
		"JSON Lines":  first + "\r\n\r\n" + second,
		"JSON array":  "\ufeff [\n" + first + ",\n" + second + "]\n",
		"JSON, loose": `{"MSG_ID":"1001","x":{"text":1},"messages":3,"list":[1],"msgAt":"2026-01-31 09:30","DialogID":" jobs ",` + first[1:strings.Index(first, `,"dialog`)] + "}" + second,
	} {
		posts, err := readAll(iotest.OneByteReader(strings.NewReader(file)))
		assert.NoError(t, err, name)
		assert.Equal(t, want, posts, name)
	}
}

func TestAByteOrderMarkOverrulesTheCharset(t *testing.T) {
	t.Parallel()
	wide, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("text\nПривет")
	require.NoError(t, err)
	for file, charset := range map[string]string{wide: "utf-8", "\ufefftext\nПривет": "windows-1251"} {
		var got string
		_, err := Read(strings.NewReader(file), charset, ingress.New(nil), func(post pipeline.Post) error { got = post.Text; return nil })
		require.NoError(t, err)
		assert.Equal(t, "Привет", got)
	}
}

func TestOneColumnNeedsNoQuotes(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []pipeline.Post{{Text: "Go, SQL; Git", DialogID: "import"}}, mustRead(t, "Text\nGo, SQL; Git\n"))
	assert.Empty(t, mustRead(t, "text,msgId"))
}

func TestChannelsOfOneFileKeepTheirIdsApart(t *testing.T) {
	t.Parallel()
	posts := mustRead(t, "text,msgId,channelName\na,1,Go/Rust\nb,1,Design")
	assert.Equal(t, []string{"import_Go_Rust", "import_Design"}, []string{posts[0].DialogID, posts[1].DialogID})
}

const exportedMessages = `[
 {"id": 1, "type": "service", "date": "2026-01-30T10:00:00", "text": "pinned"},
 {"id": 2, "type": "message", "date": "2026-01-30T10:00:00", "photo": "a.jpg", "text": ""},
 {"id": 5, "type": "message", "date": "2026-01-31T12:30:00", "date_unixtime": "1769851800", "from": "Jobs", "author": "Олег",
  "text": [{"type": "bold", "text": "Ищем"}, " Go. ", {"type": "text_link", "text": "Писать\n", "href": "https://t.me/anna"}, "сюда"],
  "text_entities": [{"type": "plain", "text": "ignored"}],
  "inline_bot_buttons": [[{"type": "url", "text": "Отклик", "data": "https://a.example"}, {"type": "callback", "text": "👍", "data": "a.b"}]]},
 {"id": 6, "type": "message", "date": "2026-01-31T09:30:00", "from": "Jobs", "forwarded_from": null, "text": "просто"}
]`

func TestTelegramExport(t *testing.T) {
	t.Parallel()
	chat := `{"name": "Jobs", "type": "public_channel", "id": 77, "messages": ` + exportedMessages + `}`
	posts := mustRead(t, chat)
	require.Len(t, posts, 4)
	assert.Empty(t, posts[0].Text+posts[1].Text)
	assert.Equal(t, pipeline.Post{
		Text: "Ищем Go. [Писать](https://t.me/anna)\nсюда\n[Отклик](https://a.example)", DialogID: "tg_77", MsgID: new(int64(5)),
		MsgAt: time.Date(2026, 1, 31, 9, 30, 0, 0, time.UTC), Author: "Олег", Link: "https://t.me/c/77/5",
		Channel: kanban.Channel{Name: "Jobs", Hue: posts[2].Channel.Hue},
	}, posts[2])
	assert.Equal(t, []any{"просто", "", posts[2].MsgAt}, []any{posts[3].Text, posts[3].Author, posts[3].MsgAt})

	assert.Equal(t, posts, mustRead(t, `{"id": 77, "messages": `+exportedMessages+`, "name": "Jobs", "type": "public_channel"}`), "sorted keys")

	account := mustRead(t, `{"about": "…", "contacts": {"list": [{"first_name": "Анна"}]},
		"chats": {"about": "…", "list": [{"type": "saved_messages", "id": 9, "messages": `+exportedMessages+`}, {"id": 8, "messages": []}]},
		"left_chats": {"list": [`+chat+`]}}`)
	require.Len(t, account, 8)
	assert.Equal(t, []string{"tg_9", ""}, []string{account[2].DialogID, account[2].Link})
	assert.Equal(t, posts, account[4:])
}

func TestMessagesBeforeTheirChatsNameMayOutgrowMemory(t *testing.T) {
	t.Parallel()
	const count = 1500
	var file strings.Builder
	for id := range count {
		fmt.Fprintf(&file, `,{"id":%d,"text":"%s"}`, id+1, strings.Repeat("a", 4000))
	}
	posts := mustRead(t, `{"messages":[`+file.String()[1:]+`],"name":"Jobs","id":77}`)
	require.Len(t, posts, count)
	for i, post := range posts {
		require.Equal(t, []any{int64(i + 1), "Jobs", 4000}, []any{*post.MsgID, post.Channel.Name, len(post.Text)})
	}
}

func TestAFaultNamesItsLineAndCause(t *testing.T) {
	t.Parallel()
	const good = `{"text":"a"}` + "\n"
	for _, c := range []struct {
		file   string
		before int
		want   string
	}{
		{" \n", 0, "empty"},
		{"PK\x03\x04", 0, "damaged"},
		{"\xd0\xcf\x11\xe0", 0, "Excel"},
		{"text\n\xcd\xf3\xe6\xe5\xed \xe2\xf0\xe0\xf7", 0, "not UTF-8.*charset=windows-1251"},
		{"t\x00e\x00x\x00t\x00", 0, "not UTF-8"},
		{"<!DOCTYPE html>", 0, "not a chat"},
		{"```json\n" + good, 0, "fence"},
		{"title,body\na,b", 0, "column named text"},
		{"text,msgId,TEXT\na,1,b", 0, `Line 1: the column "TEXT" appears twice`},
		{"text,msgId\n\"a\nb\",1\nGo, SQL,2", 1, "Line 4: 3 cells under 2 columns"},
		{"text,msgId\na,1\n\"b,2\nc,3", 1, "Line 3: a quote is not closed before"},
		{"text,msgId\n\"b,2\n\"c\",3", 0, "Line 2: a quote is not closed, or"},
		{"text,msgId\na,1.23E+11", 0, "Line 2: msgId: .*not a whole number"},
		{"text,msgAt\na,01/02/2026", 0, "Line 2: msgAt: .* day and the month"},
		{"text,dialogId\na," + strings.Repeat("x", 501), 0, "Line 2: dialogId"},
		{"text,msgId\n" + strings.Repeat(",", maxColumns+1), 0, "Line 2: more than"},
		{good + `{"text":"b"` + "\n" + good, 1, "Line 2: broken JSON"},
		{good + good + "oops\n", 2, "Line 3: broken JSON"},
		{good + "\n42\n", 1, "Line 3: expected an object"},
		{good + `{"text":{"a":1}}`, 1, "Line 2: text: the value is of the wrong type"},
		{good + `{"text":"b","msgAt":"soon"}`, 1, "Line 2: msgAt: .*not a time"},
		{`{"body":"a"}`, 1, "no field named text"},
		{`{"messages":[` + "\n" + `{"text":"a"},` + "\n" + `{"text":"b`, 1, "Line 3: the file ends"},
		{`{"messages":[` + "\n" + `{"text":"a"},` + "\n" + `]}`, 1, "Line 2: broken JSON"},
		{`{"messages":[` + "\n" + `{"id":true}]}`, 0, `Line 2: messages\[\].id: the value`},
		{strings.Repeat(`{"chats":{"list":[`, 100), 0, "nested"},
		{`{"x":` + strings.Repeat("[", 20_000), 0, "Line 1: broken JSON"},
	} {
		posts, err := readAll(strings.NewReader(c.file))
		if assert.True(t, fault.Is(err, fault.Invalid), "%.80q: %v", c.file, err) {
			assert.Regexp(t, c.want, err.Error())
		}
		assert.Len(t, posts, c.before, "%.80q", c.file)
	}
}

func TestAFaultQuotesNothingOfThePost(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"text,msgId\nПишите, Жанна 7999":                    "Line 2: msgId: .*quotes",
		"text,msgAt\nПишите, Жанна 7999":                    "Line 2: msgAt: .*2026-01-31",
		"text,msgAt\na,01/02/2026 9:30 Жанна":               "Line 2: msgAt: .*2026-01-31",
		`{"text":"a","msgId":"Жанна"}`:                      "Line 1: msgId",
		`{"text":"a "Жанна" b"}`:                            "Line 1: broken JSON .*escape",
		`{"text":"a \u7999\uЖанна"}`:                        "Line 1: broken JSON",
		`{"text":"a","Жанна":Жанна}`:                        "Line 1: broken JSON",
		`{"messages":[{"id":"Жанна","text":"a"}]}`:          "Line 1: id",
		`{"messages":[{"id":1,"date":"Жанна","text":"a"}]}`: "Line 1: date",
		`{"text":[{"text":{"Жанна":7999}}]}`:                "Line 1: text",
	} {
		_, err := readAll(strings.NewReader(file))
		require.Error(t, err, file)
		assert.Regexp(t, want, err.Error())
		assert.NotRegexp(t, "Ж|7999", err.Error()+fault.From(err).Russian)
	}
}

type endless byte

func (b endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(b)
	}
	return len(buffer), nil
}

func TestAnEndlessRecordIsRefused(t *testing.T) {
	t.Parallel()
	for _, start := range []string{"text\n\"", `{"text":"`, `{"unread":"`, `{"messages":[{"text":["`, htmlHead} {
		_, err := readAll(io.MultiReader(strings.NewReader(start), endless('a')))
		assert.ErrorContains(t, err, "over 8 MiB", start)
	}
}

func TestOthersErrorsPassThrough(t *testing.T) {
	t.Parallel()
	failure := errors.New("not the file's fault")
	for _, record := range []string{"text\na\n", `{"text":"a"}`, `{"messages":[{"text":"a"}]}`, `<div class="message default"><div class="body"><div class="text">a`} {
		file := strings.Repeat(record, 20_000)
		_, err := Read(strings.NewReader(file), "", ingress.New(nil), func(pipeline.Post) error { return failure })
		assert.ErrorIs(t, err, failure)
		_, err = readAll(io.MultiReader(strings.NewReader(file), iotest.ErrReader(failure)))
		assert.ErrorIs(t, err, failure)
	}
}

func TestInvalidBytesInJSONAreCounted(t *testing.T) {
	t.Parallel()
	metrics := prometheus.NewRegistry()
	_, err := Read(strings.NewReader("{\"text\":\"a\xff\"}"), "", ingress.New(metrics), func(post pipeline.Post) error {
		assert.Equal(t, "a\ufffd", post.Text)
		return nil
	})
	require.NoError(t, err)
	assert.InDelta(t, 1, testutil.ToFloat64(metrics), 0)
}

func TestParseOne(t *testing.T) {
	t.Parallel()
	assert.Equal(t, pipeline.Post{Text: "a", DialogID: "crm", MsgID: new(int64(5))}, ParseOne(`{"text":"a","dialogId":"crm","msgId":5,"x":[]}`, "q"))
	for _, text := range []string{"просто", `{"title":"a"}`, `{"text":"a"} и ещё`, `{"text":"a","msgId":"x"}`, "null"} {
		assert.Equal(t, pipeline.Post{Text: text, DialogID: "q"}, ParseOne(text, "q"))
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Отчёт\ntext;msgId;msgAt\n\"a\"\"\nb\";1 001;31/01/2026 9:30 PM\n")
	f.Add(`{"text":"a","msgAt":1769851800000}` + "\n" + `[{"text":["b"]}]`)
	f.Add(`{"chats":{"list":[{"id":7,"messages":` + exportedMessages + `}]}}`)
	f.Add(htmlHead + htmlMessage(1, "", "31.01.2026 09:30", `<div class="text">a</div>`) + htmlTail)
	f.Fuzz(func(t *testing.T, file string) {
		posts, err := readAll(strings.NewReader(file))
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid), "%v", err)
		}
		for _, post := range append(posts, ParseOne(file, "q")) {
			if post.Text != "" { // the pipeline would refuse any other, and its batch with it
				assert.True(t, post.DialogID != "" && len([]rune(post.DialogID)) <= pipeline.MaxDialogLength)
				assert.True(t, post.MsgAt.Year() >= 1 && post.MsgAt.Year() <= 9999)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("Ищем разработчика в команду. ", 30)
	for name, file := range map[string]string{
		"export": `{"name":"Jobs","type":"public_channel","id":7,"messages":[` +
			strings.Repeat(`{"id":1,"date_unixtime":"1769851800","text":"`+text+`","text_entities":[{"text":"`+text+`"}]},`, 2000) + "{}]}",
		"lines": strings.Repeat(`{"msgId":1,"msgAt":1769851800000,"text":"`+text+"\"}\n", 2000),
		"html":  htmlHead + strings.Repeat(htmlMessage(1, "", "31.01.2026 09:30", `<div class="text">`+text+`</div>`), 2000) + htmlTail,
		"table": "msgId,msgAt,text\n" + strings.Repeat("1,2026-01-31 09:30,\""+text+"\"\n", 2000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				_, err := Read(strings.NewReader(file), "", ingress.New(nil), func(pipeline.Post) error { return nil })
				require.NoError(b, err)
			}
		})
	}
}
