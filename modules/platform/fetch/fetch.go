// Package fetch makes one call to an outside service, and says in the user's words why it failed.
package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"mime"
	"net"
	"net/http"
	"net/url"
	"time"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/outbound"
	"sluice/modules/platform/redact"
)

const (
	// maxBodyBytes caps an answer, once unpacked.
	maxBodyBytes   = 10 << 20
	largeBodyBytes = 256 << 10

	// Timeout bounds a call with all its attempts.
	Timeout = 20 * time.Second
)

// Error is a call's failure. Its text never holds the URL, which may hold a secret.
type Error struct {
	Code    string
	Message i18n.Text
	// Permanent says that asking again will not help until someone changes something.
	Permanent bool
	// RetryAfter is how long the service asked to be left alone.
	RetryAfter time.Duration
	// Cause is why a call got no answer.
	Cause error
}

func (e *Error) Error() string { return e.Message.EN }

// NewClient returns an outbound client with the limits that suit sources.
func NewClient(config outbound.Config) *http.Client {
	config.RequestTimeout = 15 * time.Second
	config.MaxRetryAfter = 2 * time.Second // the source's next poll waits out a longer one
	config.BreakerErrorRate = 0.5          // many sources share a host, and a few broken ones must not cut off the rest
	return outbound.New(config)
}

// Answer is a response, read whole.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
	// URL is where the redirects led.
	URL *url.URL
}

// Request is a call.
type Request struct {
	URL    string
	Header http.Header
	// JSON is the body of a POST. Without one, the call is a GET.
	JSON []byte
	// Admit, if set, is called before a large answer is read.
	Admit func(context.Context) error
}

// Do makes a call. Any status is an answer.
func Do(ctx context.Context, client *http.Client, call Request) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, call.URL, bytes.NewReader(call.JSON))
	if err != nil {
		return Answer{}, &Error{Code: "bad_address", Permanent: true, Message: i18n.T("Неверный адрес", "The address is malformed")}
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Sluice)")
	if call.JSON != nil {
		request.Method, request.Header = http.MethodPost, http.Header{"Content-Type": {"application/json"}, "User-Agent": {"Sluice"}}
	}
	maps.Copy(request.Header, call.Header)
	response, err := client.Do(request)
	if err != nil {
		return Answer{}, Unreachable(request.URL.Host, err)
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, largeBodyBytes))
	if err == nil && len(body) == largeBodyBytes {
		if call.Admit != nil {
			err = call.Admit(ctx)
		}
		if err == nil {
			body, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(body), response.Body), maxBodyBytes+1))
		}
	}
	switch {
	case err != nil:
		return Answer{}, Unreachable(request.URL.Host, err)
	case len(body) > maxBodyBytes:
		return Answer{}, &Error{Code: "too_large", Permanent: true, Message: i18n.T("Ответ больше %d МиБ", "The answer is over %d MiB").With(maxBodyBytes >> 20)}
	}
	return Answer{Status: response.StatusCode, Header: response.Header, Body: body, URL: response.Request.URL}, nil
}

// Text returns the body in UTF-8, decoded from the charset that the answer declares, and not yet repaired.
func (a Answer) Text() ([]byte, error) {
	_, params, _ := mime.ParseMediaType(a.Header.Get("Content-Type")) // a malformed type declares no charset
	decoded, err := ingress.Decode(bytes.NewReader(a.Body), params["charset"])
	if err != nil {
		known := fault.From(err)
		return nil, &Error{Code: known.Code, Permanent: true, Message: known.Text()}
	}
	return io.ReadAll(decoded)
}

// Unexpected explains an answer whose status the caller has no use for.
func (a Answer) Unexpected() *Error {
	return &Error{
		Code: "bad_status", Permanent: a.Status < http.StatusInternalServerError && !outbound.IsTransient(a.Status),
		Message:    i18n.T("%s ответил %d %s", "%s answered %d %s").With(a.URL.Host, a.Status, http.StatusText(a.Status)),
		RetryAfter: outbound.RetryAfter(&http.Response{Header: a.Header}),
	}
}

// Unreachable explains a call that got no answer.
func Unreachable(host string, err error) *Error {
	if call, ok := errors.AsType[*url.Error](err); ok {
		err = call.Err
	}
	network, isNetwork := errors.AsType[net.Error](err)
	name, isName := errors.AsType[*net.DNSError](err)
	switch {
	case errors.Is(err, outbound.ErrAddressRefused):
		return &Error{Cause: err, Code: "address_refused", Permanent: true, Message: i18n.T(
			"%s ведёт на непубличный адрес; оператор может разрешить его в SLUICE_OUTBOUND_ALLOW",
			"%s leads to an address that is not public; the operator can allow it with SLUICE_OUTBOUND_ALLOW").With(host)}
	case isName && name.IsNotFound:
		return &Error{Cause: err, Code: "no_such_host", Permanent: true, Message: i18n.T("Сайта %s не существует", "There is no such site as %s").With(name.Name)}
	case isNetwork && network.Timeout():
		return &Error{Cause: err, Code: "timeout", Message: i18n.T("%s не ответил вовремя", "%s did not answer in time").With(host)}
	}
	return &Error{Cause: err, Code: "unreachable", Message: i18n.T("Нет связи с %s: %.200s", "Cannot reach %s: %.200s").With(host, redact.Quotes(err.Error()))}
}
