package apitest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/cmd/sluice/harness"
	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account"
	"sluice/modules/leads/sources/account/telegramtest"
)

const accounts = "/api/telegram/accounts"

type (
	tgChat    = telegramtest.Chat
	tgMessage = telegramtest.Message
)

// accountLab is a sourceLab whose Telegram also has a user.
type accountLab struct {
	*sourceLab

	telegram *telegramtest.Server
	// account is the path of the latest login.
	account string
}

func newAccountLab(t *testing.T, overrides ...apptest.Settings) *accountLab {
	t.Helper()
	telegram, err := telegramtest.Start(t.Context(), t.TempDir())
	require.NoError(t, err)
	operators := apptest.Settings{"SLUICE_TELEGRAM_API_ID": fmt.Sprint(telegramtest.APIID), "SLUICE_TELEGRAM_API_HASH": telegramtest.APIHash}
	lab := &accountLab{sourceLab: newSourceLab(t, append([]apptest.Settings{telegram.Settings, operators}, overrides...)...), telegram: telegram}
	t.Cleanup(func() {
		assert.NotContains(t, telegram.Calls(), "subscribe", "updates would bring every chat's messages")
		assert.NotContains(t, lab.server.Logs(), `"level":"ERROR"`)
	})
	return lab
}

func (lab *accountLab) sendCode() {
	lab.t.Helper()
	lab.account = accounts + "/" + lab.must(200, "POST "+accounts, `{"phone":"+7 (900) 123-45-67"}`).field("id")
}

func (lab *accountLab) signIn() {
	lab.t.Helper()
	lab.sendCode()
	require.Equal(lab.t, "active", lab.must(200, "POST "+lab.account+"/sign-in", `{"code":"24680"}`).field("status"))
}

func (lab *accountLab) dialogs(forumRef string) account.TelegramDialogs {
	lab.t.Helper()
	return decodeAnswer[account.TelegramDialogs](lab.t, lab.must(200, "POST "+lab.account+"/list-dialogs", fmt.Sprintf(`{"forum":%q}`, forumRef)))
}

// tick ticks the dialog or the topic with this name, and returns the path of its source.
func (lab *accountLab) tick(name string) string {
	lab.t.Helper()
	find := func(list account.TelegramDialogs, title string) string {
		return list.Items[slices.IndexFunc(list.Items, func(d account.TelegramDialog) bool { return d.Title == title })].Ref
	}
	chat, _, isTopic := strings.Cut(name, " › ")
	ref := find(lab.dialogs(""), chat)
	if isTopic {
		ref = find(lab.dialogs(ref), name)
	}
	lab.must(200, "PATCH "+lab.account+"/dialogs", fmt.Sprintf(`{"tick":[%q]}`, ref))
	all := listedItems[sources.Source](lab.sourceLab, "/api/sources")
	return "/api/sources/" + all[len(all)-1].ID
}

// awaitCard waits until the card of a message passes a test.
func (lab *accountLab) awaitCard(message int, done func(kanban.Card) bool) {
	lab.t.Helper()
	require.Eventually(lab.t, func() bool {
		return slices.ContainsFunc(listedItems[kanban.Card](lab.sourceLab, "/api/leads?limit=500"), func(card kanban.Card) bool {
			return *card.SourceMsgID == int64(message) && done(card)
		})
	}, time.Minute, 50*time.Millisecond)
}

func (lab *accountLab) audited() (actions []any) {
	lab.t.Helper()
	return slices.DeleteFunc(pluck(lab.must(200, "GET /api/audit").list("items"), "action"), func(action any) bool {
		return !strings.HasPrefix(action.(string), "telegram.")
	})
}

func paidVacancy(n, thousands int) string {
	return fmt.Sprintf("%s\nЗарплата: %d 000 ₽", vacancyNumber(n), thousands)
}

func TestASignInByPhoneGoesOnOnAnyNodeAndLeaksNothing(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	const password = "correct horse ё"
	require.NoError(t, lab.telegram.SetPassword(password))
	second := lab.server.StartNode(t)
	there := lab.on(second)

	run(t, []scenario{
		{lab.client, "POST " + accounts, `{"phone":"call me"}`, 400, "phone"},
		{lab.client, "POST " + accounts, `{"phone":"+1 555 000 1111"}`, 400, "bad_phone"},
		{lab.client, "POST " + accounts, `{"apiId":7}`, 400, "apiHash"},
		{lab.client, "POST " + accounts, `{"apiId":7,"apiHash":"` + telegramtest.APIHash + `"}`, 400, "bad_api_id"},
	})
	assert.Zero(t, lab.count(`"TelegramAccounts"`))

	starting := lab.asOneOperation()
	for _, node := range []client{starting, starting.on(second)} {
		lab.account = accounts + "/" + node.must(200, "POST "+accounts, `{"phone":"+7 (900) 123-45-67"}`).field("id")
	}
	starting.must(409, "POST "+accounts, `{}`)
	require.Equal(t, 1, lab.count(`"TelegramAccounts"`))
	step := "POST " + lab.account + "/sign-in"
	assert.Equal(t, "wrong_code", there.must(400, step, `{"code":"11111"}`).field("code"))
	there.must(409, "POST "+lab.account+"/list-dialogs", `{}`)
	assert.Subset(t, there.must(200, step, `{"code":" 24680 "}`).object(), fields{"status": "password", "passwordHint": "the usual"})
	last := there.asOneOperation()
	assert.Equal(t, "wrong_password", last.must(400, step, `{"password":"guess"}`).field("code"))
	assert.Subset(t, last.must(200, step, `{"password":"`+password+`"}`).object(), fields{"status": "active", "name": "Vera Orlova", "handle": "vera_reads"})
	assert.Equal(t, "true", last.must(200, step, `{"password":"guess"}`).header.Get("X-Operation-Replayed"), "not even a digest of the password is kept")
	last.must(409, step, `{"code":"24680"}`)
	assert.Equal(t, 1, lab.telegram.Logins())

	export := operator(t, lab.server).must(200, "GET "+tenantPath(lab.owner)+"/export").text
	assert.Contains(t, export, "vera_reads")
	for _, secret := range []string{telegramtest.APIHash, telegramtest.Phone, password, "AuthKey", `"session"`} {
		assert.NotContains(t, export+lab.server.Logs()+second.Logs()+lab.must(200, "GET /api/audit").text, secret)
		assert.Zero(t, lab.count(`"TelegramAccounts" WHERE position('`+secret+`'::bytea IN "Secret") > 0`))
	}

	// A sign-out that Telegram has not confirmed keeps the login, so that it can still be ended.
	lab.telegram.Fail("auth.logOut", 500, "INTERNAL")
	leaving := lab.asOneOperation()
	leaving.must(503, "DELETE "+lab.account)
	leaving.on(second).must(200, "DELETE "+lab.account)
	leaving.must(200, "DELETE "+lab.account)
	assert.Zero(t, lab.telegram.Logins())
	assert.Zero(t, lab.count(`"TelegramAccounts"`))
	assert.Equal(t, []any{"telegram.sign_out", "telegram.sign_in"}, lab.audited())
}

func TestASignInByQRCodeFollowsTheUserToTheirDataCentreThroughTheProxy(t *testing.T) {
	t.Parallel()
	var tunnels atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !assert.True(t, strings.HasPrefix(r.Host, "127.0.0.1:")) {
			return
		}
		target, err := new(net.Dialer).DialContext(r.Context(), "tcp", r.Host)
		if err != nil {
			return
		}
		defer target.Close()
		conn, _, _ := http.NewResponseController(w).Hijack()
		tunnels.Add(1)
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(conn, target); conn.Close() }()
		_, _ = io.Copy(target, conn)
	}))
	t.Cleanup(proxy.Close)
	lab := newAccountLab(t, apptest.Settings{"SLUICE_TELEGRAM_PROXY": proxy.URL, "SLUICE_TELEGRAM_API_ID": "", "SLUICE_TELEGRAM_API_HASH": ""})
	there, own := lab.on(lab.server.StartNode(t)), fmt.Sprintf(`{"apiId":%d,"apiHash":%q}`, telegramtest.APIID, telegramtest.APIHash)

	lab.must(400, "POST "+accounts, `{}`)
	started := decodeAnswer[account.TelegramSignIn](t, lab.must(200, "POST "+accounts, own))
	assert.Contains(t, started.QR.Link, "tg://login?token=")
	assert.Contains(t, started.QR.Path, "M0 0h1")
	step := "POST " + accounts + "/" + started.ID + "/sign-in"
	assert.Equal(t, "qr", there.must(200, step, `{}`).field("status"))
	lab.telegram.Scan()
	assert.Equal(t, "active", there.must(200, step, `{}`).field("status"))
	assert.Equal(t, "active", lab.must(200, step, `{}`).field("status"))
	assert.GreaterOrEqual(t, tunnels.Load(), int32(4))

	// The same user a second time.
	again := lab.must(200, "POST "+accounts, own).field("id")
	lab.telegram.Scan()
	assert.Equal(t, "already_signed_in", lab.must(409, "POST "+accounts+"/"+again+"/sign-in", `{}`).field("code"))
	assert.Equal(t, 1, lab.telegram.Logins())

	// One that is abandoned.
	lab.must(200, "POST "+accounts, own)
	lab.execute(`UPDATE tenant."TelegramAccounts" SET "DueAt" = now()`)
	lab.must(200, "PATCH "+accounts+"/"+started.ID+"/dialogs", `{}`) // wakes the job
	require.Eventually(t, func() bool { return lab.count(`"TelegramAccounts"`) == 1 }, time.Minute, 50*time.Millisecond)
}

func TestAnAccountIsItsTenantsAloneUntilThatIsErased(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	lab.telegram.Add(tgChat{Kind: telegramtest.Person, Title: "Anna", Handle: "anna_hr"}).Post(tgMessage{Text: vacancyNumber(1)})
	lab.signIn()
	keyWith := func(roles string) client {
		key := lab.must(201, "POST /api/keys", `{"roles":[`+roles+`]}`)
		return lab.basic(key.field("accessKey"), key.field("secretKey"))
	}
	member, admin, looker := keyWith(`"pii-viewer"`), keyWith(`"admin"`), keyWith(`"admin","pii-viewer","read-only"`)
	other := lab.server.NewTenant(t)
	stranger, tick := lab.key(other), fmt.Sprintf(`{"tick":[%q]}`, lab.dialogs("").Items[0].Ref)
	theirs := accounts + "/" + stranger.must(200, "POST "+accounts, `{"phone":"79001234567"}`).field("id")
	stranger.must(200, "POST "+theirs+"/sign-in", `{"code":"24680"}`)
	run(t, []scenario{
		{member, "GET " + accounts, "", 403, ""},
		{member, "POST " + accounts, `{}`, 403, ""},
		{member, "PATCH " + lab.account + "/dialogs", tick, 403, ""},
		{member, "DELETE " + lab.account, "", 403, ""},
		{admin, "POST " + lab.account + "/list-dialogs", `{}`, 403, "pii-viewer"},
		{looker, "GET " + accounts, "", 200, "vera_reads"},
		{looker, "POST " + lab.account + "/list-dialogs", `{}`, 403, ""},
		{stranger, "POST " + lab.account + "/list-dialogs", `{}`, 404, ""},
		{stranger, "PATCH " + lab.account + "/dialogs", tick, 404, ""},
		{stranger, "DELETE " + lab.account, "", 404, ""},
		{stranger, "PATCH " + theirs + "/dialogs", tick, 400, "ref"},
	})

	source := lab.tick("Anna")
	assert.Equal(t, "Anna @anna_hr", lab.awaitCards(1)[0].Author)
	assert.Equal(t, "Anna", lab.polled(source).Name)
	for route, body := range map[string]string{
		"GET " + accounts: "", "PATCH " + lab.account + "/dialogs": `{}`, "POST " + lab.account + "/sign-in": `{}`, "GET /api/leads": "",
		"GET /api/sources": "", "GET " + source: "", "PATCH " + source: `{"enabled":true}`, "POST " + source + "/poll": "", "POST " + source + "/backfill": `{"days":1}`,
	} {
		assert.NotRegexp(t, `(?i)anna|vera`, admin.must(200, route, body).text, route)
	}
	admin.must(403, "PATCH "+source, `{"name":"***"}`)
	admin.must(409, "DELETE "+source, `{"basedOn":{"name":"Anna"}}`)

	operator(t, lab.server).must(204, "DELETE "+tenantPath(other))
	assert.Equal(t, 1, lab.telegram.Logins(), "an erasure ends its own tenant's login")
	require.NoError(t, lab.server.Database.DeleteTenant(t.Context(), lab.owner.Tenant))
	assert.Zero(t, lab.telegram.Logins(), "and so does the command")
}

func TestAnAccountListsItsChatsAndReadsOnlyTheTickedOnes(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	anna := lab.telegram.Add(tgChat{Kind: telegramtest.Person, Title: "Anna", Handle: "anna_hr"})
	origin := lab.telegram.Add(tgChat{Title: "Origin", Handle: "first_hand", Archived: true})
	club := lab.telegram.Add(tgChat{Kind: telegramtest.Supergroup, Title: "Club"})
	forum := lab.telegram.Add(tgChat{Kind: telegramtest.Supergroup, Title: "Forum", Topics: append(slices.Repeat([]string{"Talk"}, 45), "Orders")})
	lab.telegram.Add(tgChat{ID: 777000, Kind: telegramtest.Person, Title: "Telegram"})
	for i := range 100 {
		lab.telegram.Add(tgChat{Title: fmt.Sprint("Channel ", i)})
	}
	lab.telegram.AddFolder("Work", true, origin)
	anna.Post(tgMessage{Text: vacancyNumber(1000)})
	club.Post(tgMessage{Text: vacancyNumber(1001), Age: 15 * 24 * time.Hour})
	for n := range 130 {
		club.Post(tgMessage{Text: vacancyNumber(n), Age: 13 * 24 * time.Hour, From: anna})
	}
	forum.Post(tgMessage{Text: vacancyNumber(1002), Topic: 2})
	order := forum.Post(tgMessage{Text: vacancyNumber(1003), Topic: 46, ForwardedFrom: origin})
	lab.signIn()

	list := lab.dialogs("")
	require.Len(t, list.Items, 104, "all pages, without the chat in which login codes arrive")
	assert.Equal(t, []string{"Work"}, list.Folders)
	var shown []string
	for _, d := range list.Items[:5] {
		shown = append(shown, fmt.Sprint(d.Kind, " ", d.Title, d.Folders, d.Archived))
	}
	assert.Equal(t, []string{"person Anna[] false", "channel Origin[Work] true", "group Club[Work] false", "forum Forum[Work] false", "channel Channel 0[] false"}, shown)

	source := lab.tick("Club")
	lab.tick("Forum › Orders")
	cards := lab.awaitCards(131)
	assert.EqualValues(t, 130, lab.polled(source).PostsRead)
	assert.Equal(t, []any{int64(order), "Forum › Orders", "@first_hand"}, []any{*cards[0].SourceMsgID, cards[0].Channel.Name, cards[0].ForwardedFrom})
	assert.Equal(t, []string{"@anna_hr", fmt.Sprintf("https://t.me/c/%d/%d", club.ID, *cards[1].SourceMsgID)}, []string{cards[1].Contact, cards[1].Link})
	assert.Zero(t, lab.count(`"RejectedItems"`))
	assert.Zero(t, anna.Reads()+origin.Reads()+forum.Reads())

	id := lab.dialogs("").Items[2].SourceID
	assert.Equal(t, source, "/api/sources/"+id)
	assert.EqualValues(t, 1, lab.must(200, "PATCH "+lab.account+"/dialogs", `{"untick":["`+id+`"]}`).object()["dialogs"])

	lab.telegram.Fail("messages.getDialogs", 0, "")
	lab.telegram.Fail("messages.getDialogs", 420, "FLOOD_WAIT_30")
	list = lab.dialogs("")
	assert.True(t, list.Partial)
	assert.Len(t, list.Items, 39)

	lab.must(200, "DELETE "+lab.account)
	assert.Zero(t, lab.telegram.Logins(), "a sign-out does not wait")
	assert.Zero(t, lab.count(`"Sources"`))
	assert.Equal(t, 131, lab.count(`"Cards"`))
}

func TestAnAccountFollowsEditsAndDeletionsAndClosesGaps(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		chat       tgChat
		tick       string
		topic      int
		forgetsLog bool
	}{
		"channel":                   {chat: tgChat{Title: "Jobs", Handle: "go_jobs"}, tick: "Jobs"},
		"channel whose log is gone": {chat: tgChat{Title: "Jobs"}, tick: "Jobs", forgetsLog: true},
		"small group":               {chat: tgChat{Title: "Jobs", Kind: telegramtest.SmallGroup}, tick: "Jobs"},
		"topic":                     {chat: tgChat{Title: "Jobs", Kind: telegramtest.Supergroup, Topics: []string{"All", "Go"}}, tick: "Jobs › Go", topic: 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			lab := newAccountLab(t)
			chat := lab.telegram.Add(c.chat)
			post := func(n int) int {
				return chat.Post(tgMessage{Text: paidVacancy(n, 100), Topic: c.topic, Age: time.Minute})
			}
			deleted, edited, liked, last := post(1), post(2), post(3), post(4)
			lab.signIn()
			source := lab.tick(c.tick)
			lab.awaitCards(4)
			lab.polled(source)

			require.NoError(t, lab.server.Stop())
			chat.Delete(deleted)
			chat.Delete(last)
			chat.Edit(edited, paidVacancy(2, 250))
			chat.Edit(liked, paidVacancy(3, 100))
			for n := range 90 {
				post(10 + n)
			}
			if c.forgetsLog {
				chat.ForgetLog()
			}
			lab.restart()

			assert.EqualValues(t, 94, lab.pollNow(source).PostsRead)
			lab.awaitCards(94)
			lab.awaitCard(edited, func(card kanban.Card) bool { return *card.Budget.From == 250_000 })
			lab.awaitCard(deleted, func(card kanban.Card) bool { return card.Closed && card.Withdrawn })
			assert.Equal(t, 2, lab.count(`"Cards" WHERE "Details" @> '{"closed":true}'`))
			assert.EqualValues(t, 94, lab.pollNow(source).PostsRead)
			assert.Equal(t, 1, lab.count(`"RejectedItems"`), "the edit, and nothing that was read twice")
		})
	}
}

func TestNoPostOfAnAccountVanishes(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	chat := lab.telegram.Add(tgChat{Title: "Jobs", Kind: telegramtest.SmallGroup})
	chat.Post(tgMessage{Text: paidVacancy(1, 100), Rich: true})
	chat.Post(tgMessage{}) // a sticker
	chat.Post(tgMessage{Unsupported: true})
	lab.signIn()
	source := lab.tick("Jobs")
	assert.EqualValues(t, 2, lab.polled(source).PostsRead)
	assert.Equal(t, paidVacancy(1, 100), lab.awaitCards(1)[0].SourceMsg)
	rejects := lab.must(200, "GET /api/pipeline/rejected").list("items")
	require.Len(t, rejects, 1)
	assert.Contains(t, rejects[0]["reason"], "could not be read")

	chat.Upgrade()
	assert.Equal(t, "dialog_moved", lab.pollNow(source).LastError.Code)
}

func TestALoginOutlivesARotationOfTheMasterKey(t *testing.T) {
	t.Parallel()
	first := harness.NewMasterKey()
	lab := newAccountLab(t, apptest.Settings{"SLUICE_MASTER_KEY": first})
	lab.telegram.Add(tgChat{Title: "Jobs"})
	lab.signIn()
	require.NoError(t, lab.server.Stop())
	lab.server = lab.server.StartNode(t, apptest.Settings{"SLUICE_MASTER_KEY": harness.NewMasterKey(), "SLUICE_PREVIOUS_MASTER_KEY": first})
	lab.client = lab.on(lab.server)
	assert.Len(t, lab.dialogs("").Items, 1)

	lab.telegram.Fail("auth.logOut", 500, "INTERNAL")
	operator(t, lab.server).must(204, "DELETE "+tenantPath(lab.owner))
	assert.Contains(t, lab.server.Logs(), "may still be signed in at Telegram", "a refusal stops no erasure")
}

func TestNewsOfAPostWaitsUntilThePostHasLeftTheQueue(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t, pumpOff)
	chat := lab.telegram.Add(tgChat{Title: "Jobs"})
	deleted, edited := chat.Post(tgMessage{Text: paidVacancy(1, 100)}), chat.Post(tgMessage{Text: paidVacancy(2, 100)})
	lab.signIn()
	source := lab.tick("Jobs")
	lab.polled(source)
	chat.Delete(deleted)
	chat.Edit(edited, paidVacancy(2, 250))
	for range 2 {
		lab.pollNow(source)
		lab.must(200, "POST /api/admin/tick")
	}
	lab.awaitCard(deleted, func(card kanban.Card) bool { return card.Closed })
	lab.awaitCard(edited, func(card kanban.Card) bool { return *card.Budget.From == 250_000 })
}

func TestAPositionCommitsWithItsPosts(t *testing.T) {
	t.Parallel()
	telegram, err := telegramtest.Start(t.Context(), t.TempDir())
	require.NoError(t, err)
	lab := &accountLab{telegram: telegram, sourceLab: newSourceLab(t, telegram.Settings, apptest.Settings{
		"SLUICE_TELEGRAM_API_ID": fmt.Sprint(telegramtest.APIID), "SLUICE_TELEGRAM_API_HASH": telegramtest.APIHash,
	})} // not newAccountLab, since this one logs an error
	telegram.Add(tgChat{Title: "Jobs"}).Post(tgMessage{Text: vacancyNumber(1)})
	lab.execute(`ALTER TABLE tenant."Sources" ADD CONSTRAINT stuck CHECK ("PostsRead" = 0)`)
	lab.signIn()
	source := lab.tick("Jobs")
	lab.await(source, func(s sources.Source) bool { return s.Status == "failing" })
	assert.Zero(t, lab.count(`"QueueItems"`)+lab.count(`"Cards"`))

	lab.execute(`ALTER TABLE tenant."Sources" DROP CONSTRAINT stuck`)
	assert.EqualValues(t, 1, lab.pollNow(source).PostsRead)
	lab.awaitCards(1)
}

func TestAnAccountObeysFloodWaitAndOneClosedChatStopsNoOther(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	open, closed := lab.telegram.Add(tgChat{Title: "Open"}), lab.telegram.Add(tgChat{Title: "Closed"})
	open.Post(tgMessage{Text: vacancyNumber(1)})
	lab.signIn()
	closed.Expel()
	assert.Equal(t, "dialog_closed", lab.polled(lab.tick("Closed")).LastError.Code)
	lab.telegram.Fail("messages.getHistory", 420, "FLOOD_WAIT_1")
	source := lab.tick("Open")
	assert.Nil(t, lab.polled(source).LastError, "a short wait is sat out")

	open.Post(tgMessage{Text: vacancyNumber(2)})
	lab.telegram.Fail("updates.getChannelDifference", 420, "FLOOD_WAIT_600")
	assert.Equal(t, "flood_wait", lab.pollNow(source).LastError.Code)
	calls := len(lab.telegram.Calls())
	lab.restart()
	lab.must(200, "POST "+source+"/poll")
	refused := lab.must(429, "POST "+lab.account+"/list-dialogs", `{}`)
	assert.Regexp(t, `^(59\d|600)$`, refused.header.Get("Retry-After"))
	assert.NotNil(t, lab.must(200, "GET "+accounts).list("items")[0]["waitUntil"])
	assert.Never(t, func() bool { return len(lab.telegram.Calls()) > calls }, time.Second, 50*time.Millisecond)

	lab.execute(`UPDATE tenant."TelegramAccounts" SET "WaitUntil" = now()`)
	assert.Equal(t, "ok", lab.pollNow(source).Status)
	lab.awaitCards(2)
}

func TestARevokedLoginShowsAndTheNextOneGoesOn(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	chat := lab.telegram.Add(tgChat{Title: "Jobs"})
	chat.Post(tgMessage{Text: vacancyNumber(1)})
	lab.signIn()
	source := lab.tick("Jobs")
	lab.polled(source)

	lab.telegram.Revoke()
	chat.Post(tgMessage{Text: vacancyNumber(2)})
	assert.Equal(t, "login_revoked", lab.pollNow(source).LastError.Code)
	assert.Equal(t, "login_revoked", lab.must(409, "POST "+lab.account+"/list-dialogs", `{}`).field("code"))
	assert.Equal(t, 1, lab.count(`"TelegramAccounts" WHERE "Status" = 'revoked' AND "Secret" IS NULL`))

	lab.signIn()
	lab.await(source, func(s sources.Source) bool { return s.Status == "ok" && s.PostsRead == 2 })
	assert.Equal(t, []any{"active"}, pluck(lab.must(200, "GET "+accounts).list("items"), "status"))
	assert.Equal(t, []any{"telegram.sign_in", "telegram.revoked", "telegram.set_dialogs", "telegram.sign_in"}, lab.audited())
}

// The mock revokes a login that is used on two connections at once.
func TestOneNodeHoldsAnAccountAtATime(t *testing.T) {
	t.Parallel()
	lab := newAccountLab(t)
	chat := lab.telegram.Add(tgChat{Title: "Jobs"})
	for n := range 200 {
		chat.Post(tgMessage{Text: vacancyNumber(n)})
	}
	lab.signIn()
	nodes := []client{lab.client, lab.on(lab.server.StartNode(t))}
	source := lab.tick("Jobs")
	var requests sync.WaitGroup
	for i := range 6 {
		requests.Go(func() { assert.Equal(t, 200, nodes[i%2].do("POST "+lab.account+"/list-dialogs", `{}`).status) })
	}
	requests.Wait()
	assert.EqualValues(t, 200, lab.polled(source).PostsRead)

	// A node was killed with the lease.
	chat.Post(tgMessage{Text: vacancyNumber(200)})
	lab.execute(`UPDATE tenant."TelegramAccounts" SET "Lease" = '00000000-0000-0000-0000-000000000001', "LeasedUntil" = now() + interval '2 seconds'`)
	assert.EqualValues(t, 201, lab.pollNow(source).PostsRead)
	assert.Equal(t, 1, lab.telegram.Logins())
}
