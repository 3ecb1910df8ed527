package telegram

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/sourcetest"
)

const busyPage = `<div class="tgme_channel_info_header_title"><span>Go &amp; Jobs</span></div>
<section class="tgme_channel_history"><a href="/s/GoJobs?before=7" class="tme_messages_more" data-before="7"></a>
<div class="tgme_widget_message service_message" data-post="GoJobs/7"><div class="tgme_widget_message_text">Channel photo updated</div></div>
<div class="tgme_widget_message" data-post="GoJobs/8">
  <a class="tgme_widget_message_reply"><div class="tgme_widget_message_text js-message_reply_text">only a quote</div></a>
</div>
<div class="tgme_widget_message" data-post="GoJobs/11">
  <div class="tgme_widget_message_forwarded_from">Forwarded from <a class="tgme_widget_message_forwarded_from_name">HR</a></div>
  <a class="tgme_widget_message_reply"><div class="tgme_widget_message_text js-message_reply_text">a quote</div></a>
  <time class="message_video_duration">0:15</time>
  <div class="tgme_widget_message_text js-message_text"><div class="tgme_widget_message_text js-message_text"><i class="emoji"><b>🔥</b></i> Ищем
    Go<br/><a href="?q=%23job">#job</a> <a href="https://t.me/anna">@anna</a> <a href="https://a.example/?a=1&amp;b=2">форма</a></div></div>
  <a class="tgme_widget_message_link_preview" href="https://a.example"><div class="link_preview_description">a preview</div></a>
  <a class="tgme_widget_message_date"><time datetime="2026-01-31T09:30:00+00:00">09:30</time></a>
  <a class="tgme_widget_message_inline_button" href="https://t.me/GoJobs/11">👍</a>
  <a class="tgme_widget_message_inline_button url_button" href="https://b.example"><span>Отклик</span></a>
</div></section>`

func TestParsePage(t *testing.T) {
	t.Parallel()
	page, err := ParsePage("gojobs", []byte(busyPage))
	require.NoError(t, err)
	assert.True(t, page.HasOlder)
	require.Len(t, page.Messages, 3)
	assert.Empty(t, page.Messages[0].Text+page.Messages[1].Text)

	post := page.Messages[2]
	post.MsgAt = post.MsgAt.UTC()
	assert.Equal(t, pipeline.Post{
		Text: "🔥 Ищем Go\n#job @anna [форма](https://a.example/?a=1&b=2)\n[Отклик](https://b.example)", Author: "HR",
		DialogID: "tg_gojobs", MsgID: new(int64(11)), MsgAt: time.Date(2026, 1, 31, 9, 30, 0, 0, time.UTC), Link: "https://t.me/gojobs/11",
		Channel: kanban.Channel{Name: "Go & Jobs", Handle: "gojobs", Hue: post.Channel.Hue},
	}, post)
}

func TestAPageThatIsNoHistoryIsExplained(t *testing.T) {
	t.Parallel()
	for page, want := range map[string]string{
		`<div class="tgme_page">View in Telegram</div>`:            "@gojobs has no public page",
		`<h1>Access denied</h1>`:                                   "SLUICE_TELEGRAM_PROXY",
		`<div class="tgme_widget_message" data-post="gojobs/x">`:   "a post has no number",
		string(sourcetest.ChannelPage("gojobs", history(3)))[:700]: "cut short",
	} {
		_, err := ParsePage("gojobs", []byte(page))
		assert.ErrorContains(t, err, want)
	}
}

func history(count int) (posts []sourcetest.ChannelPost) {
	for i := range count {
		posts = append(posts, sourcetest.ChannelPost{ID: int64(i + 1), HTML: "text"})
	}
	return posts
}

func TestAMirrorThatIgnoresBeforeEndsTheWalk(t *testing.T) {
	t.Parallel()
	page, err := ParsePage("gojobs", sourcetest.ChannelPage("gojobs", history(30)))
	require.NoError(t, err)
	_, _, cursor := ChannelCursor{}.Advance(page, time.Time{})
	posts, _, cursor := cursor.Advance(page, time.Time{})
	assert.Empty(t, posts)
	assert.Zero(t, cursor.Before)
}

func TestAForwardedPersonIsTheAuthorAndAChannelTheOrigin(t *testing.T) {
	t.Parallel()
	for address, want := range map[string][2]string{
		"https://t.me/anna_hr": {"Анна @anna_hr", ""}, "https://t.me/jobs/12": {"Анна", "@jobs"}, "https://t.me/c/77/12": {"Анна", "Анна"},
	} {
		page, err := ParsePage("gojobs", []byte(`<div class="tgme_widget_message" data-post="gojobs/1">
			<a class="tgme_widget_message_forwarded_from_name" href="`+address+`">Анна</a><div class="tgme_widget_message_text">text</div></div>`))
		require.NoError(t, err)
		assert.Equal(t, want, [2]string{page.Messages[0].Author, page.Messages[0].ForwardedFrom})
	}
}

func FuzzParsePage(f *testing.F) {
	f.Add([]byte(busyPage))
	f.Fuzz(func(t *testing.T, source []byte) {
		page, _ := ParsePage("gojobs", source)
		posts, _, cursor := ChannelCursor{Done: 7}.Advance(page, time.Time{})
		for _, post := range posts {
			assert.True(t, *post.MsgID > 7 && *post.MsgID <= cursor.Done)
		}
	})
}
