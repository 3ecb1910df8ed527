package account

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"rsc.io/qr"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/sources"
	"sluice/modules/leads/sources/account/internal/mtproto"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/jobs"
	"sluice/modules/platform/postgres"
)

const (
	maxAccounts = 10
	// signInTime is how long a sign-in may take, all steps together.
	signInTime = 15 * time.Minute
)

var (
	phoneForm   = regexp.MustCompile(`^\d{7,15}$`)
	phoneMarks  = regexp.MustCompile(`^\s*\+|[\s\p{Z}\p{Cf}\p{Pd}().]`)
	apiHashForm = regexp.MustCompile(`^[0-9a-fA-F]{32}$`)

	errBadPhone = fault.BadInput(i18n.T("phone: ожидается номер с кодом страны, например +7 900 123-45-67", "phone: expected a number with its country code, such as +44 20 7946 0000"))
	errBadAPIID = fault.BadInput(i18n.T("apiId и apiHash: ожидаются число и 32 шестнадцатеричные цифры с my.telegram.org",
		"apiId and apiHash: expected a number and 32 hexadecimal digits, from my.telegram.org"))
	errTooManyAccounts = fault.Translated(fault.Conflict, "too_many_accounts", i18n.T(
		"Аккаунтов вместе с незавершёнными входами может быть не больше %d", "There can be at most %d accounts, unfinished sign-ins included").With(maxAccounts))
	errSignedIn = fault.Translated(fault.Conflict, "already_signed_in", i18n.T("Этот аккаунт уже подключён", "This account is signed in already"))
)

// NewTelegramLogin starts a sign-in.
type NewTelegramLogin struct {
	Phone   string `json:"phone,omitempty" doc:"With its country code. Without one, the sign-in is by QR code."`
	APIID   int32  `json:"apiId,omitempty" doc:"With apiHash, from my.telegram.org. They default to the operator's."`
	APIHash string `json:"apiHash,omitempty"`
}

// TelegramAnswer is what a sign-in is waiting for. One that waits for a scan takes neither.
type TelegramAnswer struct {
	Code     string `json:"code,omitempty" maxLength:"200"`
	Password string `json:"password,omitempty" maxLength:"1000" doc:"The two-step password. It is not stored."`
}

// TelegramSignIn says how far a sign-in has come.
type TelegramSignIn struct {
	TelegramAccount

	QR           *TelegramQR `json:"qr,omitempty" doc:"It changes about twice a minute."`
	SentBy       string      `json:"sentBy,omitempty" enum:"app,sms,call" doc:"Where the code went."`
	PasswordHint string      `json:"passwordHint,omitempty"`
}

// Masked returns the sign-in with its account masked.
func (s TelegramSignIn) Masked() TelegramSignIn {
	s.TelegramAccount = s.TelegramAccount.Masked()
	return s
}

// TelegramQR is a code to scan in Telegram, under Settings, Devices.
type TelegramQR struct {
	Link string `json:"link"`
	Size int    `json:"size" doc:"Its side, in squares."`
	Path string `json:"path" doc:"The black squares, as an SVG path."`
}

// Start begins a sign-in. If Telegram refuses the first step, nothing is kept.
func (s *Service) Start(ctx context.Context, caller *identity.Caller, given NewTelegramLogin) (TelegramSignIn, error) {
	login := mtproto.Login{APIID: int(given.APIID), APIHash: strings.TrimSpace(given.APIHash)}
	if login.APIID == 0 && login.APIHash == "" {
		login.APIID, login.APIHash = s.config.APIID, s.config.APIHash
	}
	phone, status := phoneMarks.ReplaceAllString(given.Phone, ""), statusQR
	switch {
	case login.APIID <= 0 || !apiHashForm.MatchString(login.APIHash):
		return TelegramSignIn{}, errBadAPIID
	case given.Phone != "" && !phoneForm.MatchString(phone):
		return TelegramSignIn{}, errBadPhone
	case given.Phone != "":
		status = statusCode
	}

	scope, id := caller.TenantScope(), dbutil.NewID("a_")
	err := scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		q := db.New(tx)
		if err := q.SourceLockAdditions(ctx, scope.ID().String()); err != nil {
			return err
		}
		if known, err := q.AccountList(ctx); err != nil {
			return err
		} else if len(known) >= maxAccounts {
			return errTooManyAccounts
		}
		s.config.Jobs.ScheduleTx(ctx, tx, scope.ID(), sources.JobDialogs, signInTime)
		return q.AccountInsert(ctx, db.AccountInsertParams{ID: id, Status: status, Secret: s.seal(login, binding("login", scope, id)), Seconds: signInTime.Seconds()})
	})
	if err != nil {
		return TelegramSignIn{}, err
	}
	return s.step(ctx, caller, id, true, func(string) (stepFunc, error) {
		if status == statusQR {
			return askQR, nil
		}
		return func(ctx context.Context, c *mtproto.Client) (mtproto.Step, error) { return c.SendCode(ctx, phone) }, nil
	})
}

// Continue takes a sign-in's next step. After a wrong code or password it can be called again.
func (s *Service) Continue(ctx context.Context, caller *identity.Caller, id string, answer TelegramAnswer) (TelegramSignIn, error) {
	code := strings.TrimSpace(answer.Code)
	return s.step(ctx, caller, id, false, func(status string) (stepFunc, error) {
		switch {
		case status == statusQR:
			return askQR, nil
		case status == statusCode && code != "":
			return func(ctx context.Context, c *mtproto.Client) (mtproto.Step, error) { return c.Code(ctx, code) }, nil
		case status == statusPassword && answer.Password != "":
			return func(ctx context.Context, c *mtproto.Client) (mtproto.Step, error) {
				return c.Password(ctx, answer.Password)
			}, nil
		case answer == TelegramAnswer{}, status == statusActive, status == statusRevoked: // a repeat, whose first answer was lost
			return nil, nil
		}
		return nil, fault.BadInput(i18n.T("%s: вход ждёт этого поля", "%s: the sign-in is waiting for this").With(status))
	})
}

type stepFunc func(context.Context, *mtproto.Client) (mtproto.Step, error)

func askQR(ctx context.Context, c *mtproto.Client) (mtproto.Step, error) { return c.QR(ctx) }

// step takes the step that choose picks for the account's status, if it picks one.
func (s *Service) step(ctx context.Context, caller *identity.Caller, id string, isFirst bool, choose func(status string) (stepFunc, error)) (TelegramSignIn, error) {
	var step mtproto.Step
	err := s.holdForCaller(ctx, caller, id, func(ctx context.Context, h *holder) (jobs.TxFunc, error) {
		take, err := choose(h.status)
		if take == nil {
			return nil, err
		}
		err = h.connect(ctx, nil, func(ctx context.Context, c *mtproto.Client) (err error) {
			step, err = take(ctx, c)
			return err
		})
		switch {
		case err != nil && isFirst:
			return h.forget, err
		case err != nil:
			return nil, err
		case step.User != nil:
			return h.activate(ctx, caller, *step.User)
		case step.NeedsPassword:
			h.status = statusPassword
		}
		return nil, nil
	})
	if err != nil {
		return TelegramSignIn{}, err
	}
	row, err := getRow(ctx, caller.TenantScope(), id)
	return TelegramSignIn{TelegramAccount: accountOf(row), QR: qrOf(step.Link), SentBy: step.SentBy, PasswordHint: step.PasswordHint}, err
}

// activate ends a sign-in. It takes the place of the same user's revoked login, and yields to a live one.
func (h *holder) activate(ctx context.Context, caller *identity.Caller, user mtproto.User) (jobs.TxFunc, error) {
	known, err := listRows(ctx, h.scope)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(known, func(row db.AccountListRow) bool { return row.Status == statusActive && *row.TelegramId == user.ID }) {
		if h.endLogin(ctx) != nil {
			return nil, errSignedIn // the job tries again when the sign-in expires
		}
		return h.forget, errSignedIn
	}
	h.status, h.telegramID = statusActive, &user.ID
	return func(ctx context.Context, tx *postgres.Tx) error {
		q := db.New(tx)
		h.record(tx, caller.Actor(), "telegram.sign_in", nil)
		h.config.Jobs.ScheduleTx(ctx, tx, h.scope.ID(), sources.JobDialogs, 0)
		if err := q.AccountDeleteRevoked(ctx, user.ID); err != nil {
			return err
		}
		if err := q.DialogPollAll(ctx, h.keyPrefix()); err != nil {
			return err
		}
		return q.AccountSetUser(ctx, db.AccountSetUserParams{ID: h.id, TelegramID: user.ID, Name: h.cleanName(user.Name), Handle: h.cleanName(user.Handle)})
	}, nil
}

// qrOf draws a path and not an image, so that the page's Content-Security-Policy need not allow data: URLs.
func qrOf(link string) *TelegramQR {
	if link == "" {
		return nil
	}
	code, err := qr.Encode(link, qr.M)
	if err != nil { // too long to draw
		return &TelegramQR{Link: link}
	}
	var path strings.Builder
	for y := range code.Size {
		for x := range code.Size {
			if code.Black(x, y) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return &TelegramQR{Link: link, Size: code.Size, Path: path.String()}
}
