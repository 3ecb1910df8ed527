package telegram

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-telegram/bot/models"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/sourcetest"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/outbound"
)

const token = "42:made-up"

func TestUpdatesBecomePosts(t *testing.T) {
	t.Parallel()
	var (
		anna    = &models.User{ID: 5, FirstName: "Анна", Username: "anna"}
		direct  = models.Chat{ID: 5, Type: "private", FirstName: "Анна"}
		public  = models.Chat{ID: -1000000000077, Type: "channel", Title: "Jobs", Username: "GoJobs"}
		members = models.Chat{ID: -1000000000088, Type: "supergroup", Title: "Chat"}
	)
	api := sourcetest.NewBotAPI(t, token)
	api.Receive(
		models.Update{ChannelPost: &models.Message{
			ID: 1, Date: 100, Chat: public, SenderChat: &public, AuthorSignature: "Олег", Caption: "🔥 Пишите сюда или Анне",
			CaptionEntities: []models.MessageEntity{
				{Type: "text_mention", Offset: 19, Length: 4, User: anna},
				{Type: "bold", Offset: 0, Length: 14},
				{Type: "text_link", Offset: 10, Length: 4, URL: "https://a.example"},
			},
			ReplyMarkup: &models.InlineKeyboardMarkup{InlineKeyboard: [][]models.InlineKeyboardButton{
				{{Text: "👍", CallbackData: "like"}, {Text: "Отклик", URL: "https://b.example"}},
			}},
		}},
		models.Update{Message: &models.Message{ID: 2, Date: 100, Chat: members, From: anna, Text: "в группе"}},
		models.Update{Message: &models.Message{ID: 3, Date: 100, Chat: direct, From: anna, Text: "/start"}},
		models.Update{Message: &models.Message{ID: 4, Date: 100, Chat: members, From: anna, NewChatTitle: "Chat"}},
		models.Update{ChannelPost: &models.Message{ID: 7, Date: 100, Chat: public, Text: "до правки"}},
		models.Update{EditedChannelPost: &models.Message{ID: 7, Date: 100, EditDate: 130, Chat: public, Text: "правка"}},
		models.Update{Message: &models.Message{ID: 5, Date: 100, Chat: direct, From: anna, Text: "из канала", ForwardOrigin: &models.MessageOrigin{
			Type: "channel", MessageOriginChannel: &models.MessageOriginChannel{Date: 50, Chat: public, MessageID: 900},
		}}},
		models.Update{Message: &models.Message{ID: 6, Date: 100, Chat: direct, From: anna, Text: "от человека", ForwardOrigin: &models.MessageOrigin{
			Type: "hidden_user", MessageOriginHiddenUser: &models.MessageOriginHiddenUser{Date: 60, SenderUserName: "Пётр"},
		}}},
	)
	bots := NewBots(api.URL, outbound.Config{}, ingress.New(nil))
	posts, cursor, more, err := bots.Updates(t.Context(), token, BotCursor{})
	require.NoError(t, err)
	assert.False(t, more)

	var got [][]any
	for _, post := range posts {
		got = append(got, []any{post.Text, post.DialogID, *post.MsgID, post.MsgAt.Unix(), post.Channel.Name, post.Author, post.Link, post.KeepOld})
	}
	assert.Equal(t, [][]any{
		{
			"🔥 Пишите [сюда](https://a.example) или [Анне](https://t.me/anna)\n[Отклик](https://b.example)",
			"tg_gojobs", int64(1), int64(100), "Jobs", "Олег", "https://t.me/GoJobs/1", false,
		},
		{"в группе", "tg_88", int64(2), int64(100), "Chat", "Анна @anna", "https://t.me/c/88/2", false},
		{"правка", "tg_gojobs", int64(7), int64(130), "Jobs", "", "https://t.me/GoJobs/7", false},
		{"из канала", "tg_gojobs", int64(900), int64(50), "Jobs", "", "https://t.me/GoJobs/900", true},
		{"от человека", "tg_5_42", int64(6), int64(60), "Анна", "Пётр", "", true},
	}, got)
	assert.Equal(t, []string{"", "@GoJobs", ""}, []string{posts[2].ForwardedFrom, posts[3].ForwardedFrom, posts[4].ForwardedFrom})

	again, _, _, err := bots.Updates(t.Context(), token, BotCursor{})
	require.NoError(t, err)
	assert.Equal(t, posts, again, "nothing is confirmed until the cursor is used")
	again, _, _, err = bots.Updates(t.Context(), token, cursor)
	require.NoError(t, err)
	assert.Empty(t, again)
}

func TestAnOldOffsetConfirmsNothing(t *testing.T) {
	t.Parallel()
	api := sourcetest.NewBotAPI(t, token)
	api.Receive(models.Update{ID: 12, Message: &models.Message{Text: "after a quiet week"}})
	posts, cursor, _, err := NewBots(api.URL, outbound.Config{}, ingress.New(nil)).Updates(t.Context(), token, BotCursor{Offset: 900, Moved: time.Now().AddDate(0, 0, -7)})
	require.NoError(t, err)
	assert.Len(t, posts, 1)
	assert.EqualValues(t, 13, cursor.Offset)
}

func TestBotFailuresAreExplainedWithoutTheToken(t *testing.T) {
	t.Parallel()
	failureAt := func(baseURL string) (failure *fetch.Error) {
		_, _, _, err := NewBots(baseURL, outbound.Config{}, ingress.New(nil)).Updates(t.Context(), token, BotCursor{})
		require.ErrorAs(t, err, &failure)
		assert.NotContains(t, failure.Message.RU+failure.Message.EN, "made-up")
		return failure
	}
	api := sourcetest.NewBotAPI(t, token)
	api.Fail(&sourcetest.BotFailure{Status: 409, Description: "Conflict: can't use getUpdates method while webhook is active"})
	assert.Equal(t, "bot_in_use", failureAt(api.URL).Code)
	api.Fail(&sourcetest.BotFailure{Status: 429, Description: "Too Many Requests: retry after 77", RetryAfter: 77})
	assert.Equal(t, 77*time.Second, failureAt(api.URL).RetryAfter)
	api.Fail(&sourcetest.BotFailure{Status: 400, Description: "no route to /bot" + token})
	assert.Contains(t, failureAt(api.URL).Message.EN, "no route to /bot…")
	api.Revoke("42:other")
	assert.Equal(t, "bad_token", failureAt(api.URL).Code)

	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	assert.Equal(t, "unreachable", failureAt(hangsUp.URL).Code)
}

func FuzzUpdate(f *testing.F) {
	f.Add([]byte(`{"message":{"text":"🔥 ab","date":1,"entities":[{"offset":1,"length":3,"url":"a.b"},{"offset":-1,"length":9,"url":"c.d"}]}}`))
	f.Fuzz(func(t *testing.T, source []byte) {
		var u update
		if json.Unmarshal(source, &u) != nil {
			return
		}
		if post := u.post("42"); post.Text != "" {
			assert.True(t, utf8.ValidString(post.Text) && strings.HasPrefix(post.DialogID, "tg_"))
		}
	})
}

func TestABrokenAnswerIsNotQuoted(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]string{
		"HTTP/1.0 200 OK\r\n\r\n" + `{"ok":true,"result":[{"update_id":79991234567.5}]}`: "update_id",
		"79991234567\r\n\r\n": "malformed HTTP",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); assert.NoError(t, err) {
				_, _ = conn.Write([]byte(answer))
				_ = conn.Close()
			}
		}))
		_, _, _, err := NewBots(server.URL, outbound.Config{}, ingress.New(nil)).Updates(t.Context(), token, BotCursor{})
		server.Close()
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "7999")
	}
}

func TestARichMessageKeepsTheWordsOfEveryBlock(t *testing.T) {
	t.Parallel()
	for blocks, want := range map[string]string{
		`{"type":"heading","size":1,"text":["Нужен ",{"type":"bold","text":["повар",{"type":"custom_emoji","alternative_text":"🍳"}]}]},
		{"type":"photo","photo":[{"file_id":"x"}],"caption":{"text":"Кухня","credit":"шеф"}},
		{"type":"list","items":[{"label":"1.","blocks":[{"type":"paragraph","text":"супы"}]}]},
		{"type":"table","cells":[[{"text":"Смена:"},{"text":"4000 ₽"}],[{},{"text":"2/2"}]]},
		{"type":"details","summary":"Связь","blocks":[{"type":"footer","text":[{"type":"mention","text":"@chef","username":"chef"},", ",
			{"type":"text_mention","text":"Анна","user":{"id":5,"username":"anna"}}]}]},
		{"type":"buttons","buttons":[{"text":"Анкета","url":"https://a.example"}]}`: "Нужен повар🍳\nКухня\nшеф\n- супы\nСмена: 4000 ₽\n2/2\nСвязь\n" +
			"@chef, [Анна](https://t.me/anna)\n[Анкета](https://a.example)",
		`{"type":"divider"}, 5`: pipeline.Unreadable,
	} {
		var u update
		require.NoError(t, json.Unmarshal([]byte(`{"channel_post":{"message_id":1,"rich_message":{"blocks":[`+blocks+`]}}}`), &u))
		assert.Equal(t, want, u.post("42").Text)
	}
}
