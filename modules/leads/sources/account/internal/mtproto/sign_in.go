package mtproto

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/gotd/td/telegram/auth"
	"github.com/gotd/td/telegram/auth/qrlogin"
	"github.com/gotd/td/tg"
	"github.com/gotd/td/tgerr"
)

// User is an account's owner.
type User struct {
	ID           int64
	Name, Handle string
}

// Step says what a sign-in needs next. One of Link, SentBy, NeedsPassword and User is set.
type Step struct {
	// Link is for a QR code.
	Link string
	// SentBy says where the code went: app, sms or call.
	SentBy        string
	NeedsPassword bool
	PasswordHint  string
	// User is set once the sign-in is done.
	User *User
}

// QR gives the link to scan, and once that has been scanned, what follows. It is asked again and again.
func (c *Client) QR(ctx context.Context) (Step, error) {
	answer, err := c.api.AuthExportLoginToken(ctx, &tg.AuthExportLoginTokenRequest{APIID: c.login.APIID, APIHash: c.login.APIHash})
	if moved, ok := answer.(*tg.AuthLoginTokenMigrateTo); ok {
		bounded, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		if err = c.telegram.MigrateTo(bounded, moved.DCID); err == nil {
			answer, err = c.api.AuthImportLoginToken(ctx, moved.Token)
		}
	}
	if err != nil {
		return c.finish(ctx, nil, err)
	}
	switch token := answer.(type) {
	case *tg.AuthLoginToken:
		return Step{Link: qrlogin.NewToken(token.Token, token.Expires).URL()}, nil
	case *tg.AuthLoginTokenSuccess:
		return c.finish(ctx, token.Authorization, nil)
	}
	return Step{}, unexpected(answer)
}

// SendCode has Telegram send a code to the owner of a number.
func (c *Client) SendCode(ctx context.Context, phone string) (Step, error) {
	answer, err := c.api.AuthSendCode(ctx, &tg.AuthSendCodeRequest{PhoneNumber: phone, APIID: c.login.APIID, APIHash: c.login.APIHash})
	sent, isSent := answer.(*tg.AuthSentCode)
	switch {
	case err != nil:
		return c.finish(ctx, nil, err)
	case !isSent: // Telegram wants to be paid for it
		return Step{}, errNoCode
	}
	c.login.Phone, c.login.CodeHash = phone, sent.PhoneCodeHash
	switch sent.Type.(type) {
	case *tg.AuthSentCodeTypeApp:
		return Step{SentBy: "app"}, nil
	case *tg.AuthSentCodeTypeSMS, *tg.AuthSentCodeTypeSMSWord, *tg.AuthSentCodeTypeSMSPhrase, *tg.AuthSentCodeTypeFragmentSMS:
		return Step{SentBy: "sms"}, nil
	case *tg.AuthSentCodeTypeCall:
		return Step{SentBy: "call"}, nil
	}
	return Step{}, errNoCode
}

// Code goes on with the code that Telegram sent.
func (c *Client) Code(ctx context.Context, code string) (Step, error) {
	answer, err := c.api.AuthSignIn(ctx, &tg.AuthSignInRequest{PhoneNumber: c.login.Phone, PhoneCodeHash: c.login.CodeHash, PhoneCode: code})
	return c.finish(ctx, answer, err)
}

// Password goes on with the two-step password, of which Telegram gets only a proof.
func (c *Client) Password(ctx context.Context, password string) (Step, error) {
	challenge, err := c.api.AccountGetPassword(ctx)
	if err != nil {
		return Step{}, explain(err)
	}
	// gotd's own helper takes the secret exponent from the server's answer.
	exponent := make([]byte, 256)
	rand.Read(exponent)
	proof, err := auth.PasswordHash([]byte(password), challenge.SRPID, challenge.SRPB, exponent, challenge.CurrentAlgo)
	if err != nil {
		return Step{}, unexpected(challenge)
	}
	answer, err := c.api.AuthCheckPassword(ctx, proof)
	return c.finish(ctx, answer, err)
}

func (c *Client) finish(ctx context.Context, answer tg.AuthAuthorizationClass, err error) (Step, error) {
	if tgerr.Is(err, "SESSION_PASSWORD_NEEDED") {
		challenge, err := c.api.AccountGetPassword(ctx)
		if err != nil {
			return Step{}, explain(err)
		}
		return Step{NeedsPassword: true, PasswordHint: challenge.Hint}, nil
	}
	if err != nil {
		return Step{}, explain(err)
	}
	authorized, ok := answer.(*tg.AuthAuthorization)
	if !ok { // Telegram offers to make one
		return Step{}, errNoAccount
	}
	user, ok := authorized.User.(*tg.User)
	if !ok {
		return Step{}, unexpected(authorized.User)
	}
	c.login.Phone, c.login.CodeHash = "", ""
	return Step{User: &User{ID: user.ID, Name: userName(user), Handle: handleOf(user.Username, user.Usernames)}}, nil
}

// Check fails with [ErrRevoked] if the login has been ended.
func (c *Client) Check(ctx context.Context) error {
	_, err := c.api.UsersGetUsers(ctx, []tg.InputUserClass{&tg.InputUserSelf{}})
	return explain(err)
}

// SignOut ends the login at Telegram, unless that has happened already.
func (c *Client) SignOut(ctx context.Context) error {
	if _, err := c.api.AuthLogOut(ctx); !errors.Is(explain(err), ErrRevoked) {
		return explain(err)
	}
	return nil
}
