package postfile

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/pipeline"
	"sluice/modules/platform/ingress"
)

func TestAnOlderExportsEscapes(t *testing.T) {
	t.Parallel()
	const message = `{"id":1,"text":"a\x0Cb\x1F C:\\x0C \\\x01 \u0041` + "\\u2028\x80\xa8" + `\n"},`
	file := `{"name":"Jobs","type":"public_channel","id":7,"messages":[` + strings.Repeat(message, 3000) + `{"id":2,"type":"unsupported"}]}`
	posts, err := readAll(iotest.HalfReader(strings.NewReader(file)))
	require.NoError(t, err)
	require.Len(t, posts, 3001)
	for _, post := range posts[:3000] {
		require.Equal(t, "a\fb\x1f C:\\x0C \\\x01 A", post.Text)
	}
	assert.Equal(t, pipeline.Unreadable, posts[3000].Text)
}

func TestAnExportsRichMessage(t *testing.T) {
	t.Parallel()
	plain := func(text string) string { return `{"type":"plain","text":"` + text + `"}` }
	posts := mustRead(t, `{"name":"Jobs","type":"public_channel","id":7,"messages":[{"id":1,"rich_message":{"part":false,"blocks":[
		{"type":"heading","level":1,"text":{"type":"concat","text":[`+plain("Нужен ")+`,{"type":"italic","text":`+plain("сварщик")+`}]}},
		{"type":"quote","caption":`+plain("мастер")+`,"content":"blocks","blocks":[{"type":"paragraph","text":`+plain("Цех тёплый")+`}]},
		{"type":"list","items":[{"content":"text","text":`+plain("аргон")+`},{"content":"text","text":{"type":"empty"}}]},
		{"type":"table","title":`+plain("Ставки")+`,"rows":[{"cells":[{"text":`+plain("Разряд 4")+`},{"text":`+plain("900 ₽")+`}]}]},
		{"type":"novelty","source_type":"x","inner":[{"text":`+plain("из будущего")+`}]},
		{"type":"paragraph","text":{"type":"email","email":"hr@a.example","text":`+plain("почта")+`}},
		{"type":"button_row","buttons":[{"text":`+plain("Анкета")+`,"button":{"type":"url","url":"https://a.example"}}]}
	]}},{"id":2,"rich_message":{"blocks":[{"type":"unsupported","unsupported":true}]}}]}`)
	require.Len(t, posts, 2)
	assert.Equal(t, "Нужен сварщик\nЦех тёплый\nмастер\n- аргон\nСтавки\nРазряд 4 | 900 ₽\nиз будущего\n[почта](mailto:hr@a.example)\n[Анкета](https://a.example)", posts[0].Text)
	assert.Equal(t, pipeline.Unreadable, posts[1].Text)
}

const (
	htmlHead = `<!DOCTYPE html>
<html><head><meta charset="utf-8"/><script src="js/script.js"></script></head><body><div class="page_wrap">
<div class="page_header"><a class="content block_link" href="../../lists/chats.html"><div class="text bold">
Стройка &amp; ремонт
</div></a></div><div class="page_body chat_page"><div class="history">
<a class="pagination block_link" href="messages.html">Previous messages</a>
<div class="message service" id="message-1"><div class="body details">31 January 2026</div></div>
`
	htmlTail = "</div></div></div></body></html>\n"
)

func htmlMessage(id int, classes, date, body string) string {
	return fmt.Sprintf(`<div class="message default clearfix%s" id="message%d"><div class="pull_left userpic_wrap"><div class="initials">И</div></div>
<div class="body"><div class="pull_right date details" title="%s">12:30</div>%s</div></div>`+"\n", classes, id, date, body)
}

func TestTheHTMLExport(t *testing.T) {
	t.Parallel()
	const at = "31.01.2026 12:30:00 UTC+03:00"
	first := htmlHead +
		htmlMessage(5, "", at, `<div class="from_name">Игорь via @post_bot</div><div class="reply_to details">In reply to <a href="#go_to_message1">this</a></div>
			<div class="text">`+"\nНужен <strong>маляр</strong><br>\x80\xa8"+`<a href="" onclick="return ShowHashtag()">#срочно</a> <a href="https://a.example">тут</a></div>
			<table class="bot_buttons_table"><tr><td><div class="bot_button"><a href="https://b.example"><div>Отклик</div></a></div>
			<div class="bot_button"><a onclick="x"><div>👍</div></a></div></td></tr></table><span class="reactions">🔥 3</span>`) +
		htmlMessage(6, " joined", "31.01.2026 04:30:00 UTC-05:00", `<div class="text">и плиточник</div>`) +
		htmlMessage(7, " joined", at, `<div class="media_wrap"><div class="media"><div class="body"><div class="title bold">Photo</div></div></div></div>`) +
		htmlMessage(8, "", "31.01.2026 09:30:00", `<div class="from_name">Игорь</div><div class="forwarded body">
			<div class="from_name">Вера<span class="date details" title="01.01.2020 10:00:00"> 01.01.2020 10:00:00</span></div><div class="text">чужой</div></div>`) +
		htmlMessage(9, " joined", at, `<div class="forwarded body"><div class="text">ещё чужой</div></div>`) +
		`<a class="pagination block_link" href="messages2.html">Next messages</a>` + htmlTail
	second := htmlHead +
		htmlMessage(10, "", at, `<div class="from_name">Стройка &amp; ремонт</div>
			<div class="text rich_message"><details><summary>Итог</summary>смета</details></div>`) +
		`<div class="message service" id="message11"><div class="body details">This message is not supported by this version of Telegram Desktop.</div></div>` + htmlTail

	var got []string
	for _, post := range mustRead(t, first+second) {
		if post.Text != "" {
			got = append(got, fmt.Sprintf("%d %s: %s", *post.MsgID, post.Author, post.Text))
			assert.Equal(t, "Стройка & ремонт", post.Channel.Name)
			assert.True(t, *post.MsgID == 11 || post.MsgAt.Equal(time.Date(2026, 1, 31, 9, 30, 0, 0, time.UTC)), post.MsgAt)
		}
	}
	assert.Equal(t, []string{
		"5 Игорь: Нужен маляр\n#срочно [тут](https://a.example)\n[Отклик](https://b.example)", "6 Игорь: и плиточник",
		"8 Вера: чужой", "9 Вера: ещё чужой", "10 : Итог\nсмета", "11 : " + pipeline.Unreadable,
	}, got)

	for file, continues := range map[string]bool{first: true, second: false} {
		unread, err := Read(strings.NewReader(file), "", ingress.New(nil), func(pipeline.Post) error { return nil })
		require.NoError(t, err)
		assert.Equal(t, continues, unread.Continues)
	}
	cut, _, _ := strings.Cut(first, "плиточник")
	posts, err := readAll(strings.NewReader(cut))
	require.ErrorContains(t, err, "ends before </html>")
	assert.Len(t, posts, 1, "half a post is none")
}
