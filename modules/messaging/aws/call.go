package aws

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"sluice/modules/accounts/identity"
	"sluice/modules/platform/httpserver"
)

// Service is one of AWS's APIs.
type Service struct {
	Name      string // in a signature's scope
	Namespace string // of the Query protocol's answers
	Actions   []Action
	// Errors, by the code of their fault, are those that it names otherwise than SQS does.
	Errors map[string]ErrorShape
	// Serve calls [Call.Decode] first and [Call.Finish] last. The call is a value so that the service's own can embed it.
	Serve func(context.Context, Call)
}

// Action is one operation of a [Service].
type Action struct {
	Name     string
	NewInput func() any
	Effect   Effect
	RootOnly bool // the Query protocol refuses it on any path but /
}

// NewInput is the NewInput of an action whose input is a T.
func NewInput[T any]() any { return new(T) }

// Effect is what an action changes.
type Effect int

// The effects of actions.
const (
	ChangesSettings Effect = iota
	ChangesNothing
	ChangesMessages
	AddsMessages
)

// unknownAction stands for the action in usage and metrics until a real one is named.
var unknownAction = &Action{Name: "Unknown"}

func (s *Service) action(name string) (*Action, error) {
	for i := range s.Actions {
		if s.Actions[i].Name == name {
			return &s.Actions[i], nil
		}
	}
	return nil, actionNotHere(name)
}

// Call is a request whose signature has held.
type Call struct {
	Writer       http.ResponseWriter
	Request      *http.Request
	Protocol     Protocol
	Caller       *identity.Caller
	SignedRegion string
	Action       *Action

	// Messages and Bytes are what the action moved. The service counts them.
	Messages, Bytes int

	handler *Handler
	service *Service
	body    *bytes.Buffer
	started time.Time
}

// Decode sets the action and returns its input. The body's buffer is back in its pool before a long poll starts to wait.
func (c *Call) Decode() (any, error) {
	action, input, err := c.Protocol.Decode(c.service, c.Request, c.body.Bytes())
	putBuffer(c.body)
	c.body, c.Action = nil, cmp.Or(action, c.Action)
	httpserver.NameAction(c.Writer, c.Action.Name)
	return input, err
}

// BaseURL is where the caller reaches this server: the public URL, or else the request's
// host, with https only if this server ends the TLS connection.
func (c *Call) BaseURL() string {
	switch {
	case c.handler.config.PublicURL != "":
		return c.handler.config.PublicURL
	case c.Request.TLS != nil:
		return "https://" + c.Request.Host
	}
	return "http://" + c.Request.Host
}

// result is an encoded output.
type result struct {
	RequestID string `json:"requestId"`
	Body      []byte `json:"body"`
}

// Answer writes an output, or nothing if it fails. An action that has no output gives nil.
func (c *Call) Answer(output any) error {
	body := getBuffer()
	defer putBuffer(body)
	encoded, err := c.encode(body, output)
	if err == nil {
		c.write(encoded)
	}
	return err
}

// encode is the first half of [Call.Answer]. The result shares the memory of dst.
func (c *Call) encode(dst *bytes.Buffer, output any) (result, error) {
	requestID := uuid.NewString()
	if c.Bytes > maxPooledBytes && c.Action.Effect != AddsMessages {
		// Measured first: a buffer that doubles its way to many megabytes takes three times as much.
		var size byteCounter
		_ = c.Protocol.EncodeResult(&size, c.service, c.Action.Name, requestID, output) // reported below
		dst.Grow(int(size + size/4))                                                    // the JSON encoder keeps a quarter free
	}
	if err := c.Protocol.EncodeResult(dst, c.service, c.Action.Name, requestID, output); err != nil {
		return result{}, fmt.Errorf("encode the answer: %w", err)
	}
	return result{requestID, dst.Bytes()}, nil
}

// write is the second half of [Call.Answer].
func (c *Call) write(encoded result) {
	write(c.Writer, c.Protocol, http.StatusOK, encoded.RequestID, encoded.Body)
}

// Finish counts the call, and answers with its error if it has one.
func (c *Call) Finish(ctx context.Context, err error) {
	if err == nil {
		c.handler.metrics.succeeded(c.Action.Name, c.Messages, time.Since(c.started))
		return
	}
	told := c.Explain(ctx, err)
	c.handler.metrics.failed(c.Action.Name, told.Code)
	if told.Code == codeNoAction { // XML, whatever the request accepts
		c.Protocol = queryProtocol{}
	}
	if c.Caller == nil {
		writeErrorEarly(c.Writer, c.Request, c.Protocol, told)
	} else {
		writeError(c.Writer, c.Protocol, told)
	}
}

// Explain turns an error into what the client is told, and logs the ones that
// are the server's own.
func (c *Call) Explain(ctx context.Context, err error) Failure {
	h, action, told := c.handler, c.Action.Name, c.service.describe(err)
	switch {
	case told.SenderFault():
	case ctx.Err() != nil: // the client hung up, and nothing is broken
		return c.service.describe(errUnavailable)
	case told.Status == http.StatusServiceUnavailable: // in an outage, that is every request
		h.outageLog.Do(func() { h.config.Logger.WarnContext(ctx, "cannot serve SQS requests", "action", action, "error", err) })
	default:
		h.config.Logger.ErrorContext(ctx, "SQS request failed", "action", action, "error", err)
	}
	return told
}

type byteCounter int

func (n *byteCounter) Write(data []byte) (int, error) {
	*n += byteCounter(len(data))
	return len(data), nil
}
