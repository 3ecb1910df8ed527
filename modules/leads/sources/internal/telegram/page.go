package telegram

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/PuerkitoBio/goquery"

	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/sources/internal/markup"
	"sluice/modules/platform/fetch"
	"sluice/modules/platform/i18n"
)

// Page is one page of a channel's history.
type Page struct {
	Title string
	// Messages run oldest first, and each has a MsgID. Those that are no posts have no text.
	Messages []pipeline.Post
	HasOlder bool
}

// ShowsPosts is false for a channel with no post, or with none that its page lets anyone read. A page of pictures may have posts behind it.
func (p Page) ShowsPosts() bool {
	withheld := false
	for _, message := range p.Messages {
		if message.Text != "" && message.Text != pipeline.Unreadable {
			return true
		}
		withheld = withheld || message.Text != ""
	}
	return p.HasOlder && len(p.Messages) > 0 && !withheld
}

// mediaElements show a post's picture, file or poll. Several of them come with a placeholder of their own.
const mediaElements = `[class*=tgme_widget_message_photo], [class*=tgme_widget_message_video], [class*=tgme_widget_message_roundvideo],
	[class*=tgme_widget_message_sticker], [class*=tgme_widget_message_tgsticker], [class*=tgme_widget_message_voice],
	[class*=tgme_widget_message_document], [class*=tgme_widget_message_poll], [class*=tgme_widget_message_location]`

// ErrNoPosts is the failure of a channel whose newest page shows nothing to read.
var ErrNoPosts = &fetch.Error{Code: "no_posts", Message: i18n.T(
	"На странице канала нет постов с текстом: он пуст, показывает их только в приложении, или Telegram ограничил запросы",
	"The channel's page shows no post with text: it is empty, it shows them only in the app, or Telegram is limiting requests")}

func errNoPage(handle string) error {
	return &fetch.Error{Code: "no_public_page", Permanent: true, Message: i18n.T(
		"У @%s нет публичной страницы: такого канала нет, его предпросмотр выключен или это группа, бот либо человек. "+
			"Проверьте имя, отметьте чат в своём аккаунте Telegram, добавьте в него бота или импортируйте экспорт чата",
		"@%s has no public page: there is no such channel, its preview is off, or it is a group, a bot or a person. "+
			"Check the name, tick the chat in your Telegram account, add a bot to it, or import an export of it").With(handle)}
}

func errBrokenPage(handle string, cause i18n.Text) error {
	return &fetch.Error{Code: "broken_page", Message: i18n.T("Страница @%s не читается: %s", "The page of @%s cannot be read: %s").With(handle, cause)}
}

// ParsePage reads the HTML of t.me/s/<handle>.
func ParsePage(handle string, source []byte) (page Page, err error) {
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(source))
	if err != nil {
		return page, errBrokenPage(handle, i18n.T("ошибка в HTML: %s", "broken HTML: %s").With(err.Error()))
	}
	if document.Find(".tgme_channel_history, .tgme_widget_message, .tme_no_messages_found").Length() == 0 {
		if document.Find(".tgme_page").Length() > 0 {
			return page, errNoPage(handle)
		}
		return page, errBrokenPage(handle, i18n.T("на ней нет истории канала; возможно, доступ к Telegram закрыт (см. SLUICE_TELEGRAM_PROXY)",
			"it shows no channel history; Telegram may be blocked here (see SLUICE_TELEGRAM_PROXY)"))
	}
	// The cursor would pass a half-read post for good.
	if bytes.Contains(source, []byte("<html")) && !bytes.Contains(source, []byte("</html>")) {
		return page, errBrokenPage(handle, i18n.T("она обрывается на байте %d", "it is cut short at byte %d").With(len(source)))
	}
	page.Title = cmp.Or(firstText(document.Selection, ".tgme_channel_info_header_title"), firstText(document.Selection, ".tgme_widget_message_owner_name"))
	page.HasOlder = document.Find(`link[rel="prev"], a.tme_messages_more[data-before]`).Length() > 0

	dialog := DialogOfHandle(handle)
	for _, widget := range document.Find(".tgme_widget_message[data-post]").EachIter() {
		path := widget.AttrOr("data-post", "")
		id, err := strconv.ParseInt(path[strings.LastIndex(path, "/")+1:], 10, 64)
		if err != nil || id <= 0 {
			return Page{}, errBrokenPage(handle, i18n.T("у поста нет номера", "a post has no number"))
		}
		post := readWidget(widget)
		post.DialogID, post.MsgID, post.Link = dialog, &id, PublicLink(handle, id)
		post.Channel = kanban.Channel{Name: cmp.Or(page.Title, handle), Handle: handle, Hue: markup.Hue(dialog)}
		page.Messages = append(page.Messages, post)
	}
	slices.SortStableFunc(page.Messages, func(a, b pipeline.Post) int { return cmp.Compare(*a.MsgID, *b.MsgID) })
	return page, nil
}

func readWidget(widget *goquery.Selection) (post pipeline.Post) {
	// A reply quotes another post, in the same classes.
	widget.Find(".tgme_widget_message_reply, .js-message_reply_text").Remove()

	post.MsgAt, _ = time.Parse(time.RFC3339, widget.Find("time[datetime]").Last().AttrOr("datetime", "")) // without one, the post is from now
	if widget.HasClass("service_message") {
		return post
	}
	var buttons []markup.Button
	for _, button := range widget.Find("a.tgme_widget_message_inline_button.url_button").EachIter() {
		buttons = append(buttons, markup.Button{Label: strings.TrimSpace(button.Text()), Address: button.AttrOr("href", "")})
	}
	body, _ := widget.Find(".tgme_widget_message_text").First().Html() // rendering to memory does not fail
	post.Text = markup.WithButtons(markup.FromHTML(body, nil), buttons)
	if post.Text == "" && widget.Find(".message_media_not_supported").Length() > 0 && widget.Find(mediaElements).Length() == 0 {
		post.Text = pipeline.Unreadable
	}
	post.Author = cmp.Or(firstText(widget, ".tgme_widget_message_from_author"), firstText(widget, ".tgme_widget_message_forwarded_from_name"))
	// A forwarded post links to its writer if that is a person with a handle, and to the first post if it is a channel's.
	forwarded := widget.Find("a.tgme_widget_message_forwarded_from_name").AttrOr("href", "")
	if handle, ok := strings.CutPrefix(forwarded, "https://t.me/"); ok && handle != "" && !strings.ContainsAny(handle, "/?+ ") {
		post.Author = firstText(widget, ".tgme_widget_message_forwarded_from_name") + " @" + handle
	} else if channel, _, isPost := strings.Cut(handle, "/"); ok && isPost {
		if !handleForm.MatchString(channel) { // a private one's is t.me/c/…
			channel = ""
		}
		post.ForwardedFrom = Origin(channel, firstText(widget, ".tgme_widget_message_forwarded_from_name"))
	}
	return post
}

func firstText(within *goquery.Selection, selector string) string {
	return strings.TrimSpace(within.Find(selector).First().Text())
}
