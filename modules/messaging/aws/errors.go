package aws

import (
	"errors"
	"net/http"
	"strings"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/aws/internal/sigv4"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/operation"
)

// The codes of the errors that arise on the wire; the others are the services'.
const (
	codeBatchTooLong       = "BatchRequestTooLong"
	codeInvalidParameter   = "InvalidParameterValue"
	codeMissingParameter   = "MissingParameter"
	codeAccessDenied       = "forbidden"
	codeInvalidAction      = "InvalidAction"
	codeNoAction           = "UnknownOperationException"
	codeMalformedInput     = "MalformedInput"
	codeEmptyBatch         = "EmptyBatchRequest"
	codeTooManyEntries     = "TooManyEntriesInBatchRequest"
	codeInvalidEntryID     = "InvalidBatchEntryId"
	codeRepeatedEntryID    = "BatchEntryIdsNotDistinct"
	codeUnsigned           = "MissingAuthenticationToken"
	codeUnknownKey         = "InvalidClientTokenId"
	codeBadSignature       = "SignatureDoesNotMatch"
	codeThrottled          = "RequestThrottled"
	codeInternalFailure    = "InternalFailure"
	codeServiceUnavailable = "ServiceUnavailable"
)

const (
	legacyPrefix = "AWS.SimpleQueueService."

	// maxMessageLength keeps an error that quotes the request short.
	maxMessageLength = 1024
)

// ErrorShape is how one error looks on the wire. SDKs choose the exception's
// class by jsonType, and show code, which is the Query protocol's name for it.
type ErrorShape struct {
	jsonType string
	Code     string
	Status   int
}

// errorShapes is keyed by the code of a [fault.Error].
var errorShapes = map[string]ErrorShape{
	"QueueDoesNotExist":         {"QueueDoesNotExist", legacyPrefix + "NonExistentQueue", http.StatusBadRequest},
	"QueueNameExists":           {"QueueNameExists", "QueueAlreadyExists", http.StatusBadRequest},
	"QueueDeletedRecently":      legacyShape("QueueDeletedRecently", http.StatusBadRequest),
	"PurgeQueueInProgress":      legacyShape("PurgeQueueInProgress", http.StatusForbidden),
	"OverLimit":                 PlainShape("OverLimit", http.StatusForbidden),
	"InvalidAttributeName":      PlainShape("InvalidAttributeName", http.StatusBadRequest),
	"InvalidAttributeValue":     PlainShape("InvalidAttributeValue", http.StatusBadRequest),
	"InvalidMessageContents":    PlainShape("InvalidMessageContents", http.StatusBadRequest),
	"ReceiptHandleIsInvalid":    PlainShape("ReceiptHandleIsInvalid", http.StatusNotFound),
	"ResourceNotFoundException": PlainShape("ResourceNotFoundException", http.StatusNotFound),

	identity.CodeSuspended: {"AccessDeniedException", "AccessDenied", http.StatusForbidden},
	operation.CodeConflict: PlainShape(operation.CodeConflict, http.StatusConflict),

	codeBatchTooLong:       legacyShape(codeBatchTooLong, http.StatusBadRequest),
	codeInvalidParameter:   {"InvalidParameterValueException", codeInvalidParameter, http.StatusBadRequest},
	codeMissingParameter:   {"MissingRequiredParameterException", codeMissingParameter, http.StatusBadRequest},
	codeAccessDenied:       {"AccessDeniedException", "AccessDenied", http.StatusForbidden},
	codeInvalidAction:      {"UnknownOperationException", codeInvalidAction, http.StatusBadRequest},
	codeNoAction:           PlainShape(codeNoAction, http.StatusNotFound),
	codeMalformedInput:     {"SerializationException", codeMalformedInput, http.StatusBadRequest},
	codeEmptyBatch:         legacyShape(codeEmptyBatch, http.StatusBadRequest),
	codeTooManyEntries:     legacyShape(codeTooManyEntries, http.StatusBadRequest),
	codeInvalidEntryID:     legacyShape(codeInvalidEntryID, http.StatusBadRequest),
	codeRepeatedEntryID:    legacyShape(codeRepeatedEntryID, http.StatusBadRequest),
	codeUnsigned:           PlainShape(codeUnsigned, http.StatusForbidden),
	codeUnknownKey:         PlainShape(codeUnknownKey, http.StatusForbidden),
	codeBadSignature:       PlainShape(codeBadSignature, http.StatusForbidden),
	codeThrottled:          PlainShape(codeThrottled, http.StatusForbidden),
	codeInternalFailure:    PlainShape(codeInternalFailure, http.StatusInternalServerError),
	codeServiceUnavailable: PlainShape(codeServiceUnavailable, http.StatusServiceUnavailable),
}

// PlainShape is an error with one name in every protocol.
func PlainShape(name string, status int) ErrorShape { return ErrorShape{name, name, status} }

func legacyShape(name string, status int) ErrorShape {
	return ErrorShape{name, legacyPrefix + name, status}
}

// SenderFault says whether the client is to blame.
func (s ErrorShape) SenderFault() bool { return s.Status < http.StatusInternalServerError }

func (s ErrorShape) party() string {
	if s.SenderFault() {
		return "Sender"
	}
	return "Receiver"
}

// Failure is an error as the client sees it.
type Failure struct {
	ErrorShape

	Message string

	namespace string // of the service, if it is known
}

// Describe hides the text of any error that was not written for the client.
func Describe(err error) Failure { return describe(err, nil) }

// describe is [Describe] in the service's words. The service is nil until a request has named one.
func (s *Service) describe(err error) Failure {
	if s == nil {
		return Describe(err)
	}
	told := describe(err, s.Errors)
	told.namespace = s.Namespace
	return told
}

func describe(err error, own map[string]ErrorShape) Failure {
	known := fault.From(err)
	shape, ok := own[known.Code]
	if !ok {
		shape, ok = errorShapes[known.Code]
	}
	switch {
	case known.Kind == fault.Unavailable:
		shape = errorShapes[codeServiceUnavailable]
	case known.Kind == fault.Throttled:
		shape = errorShapes[codeThrottled]
	case known.Kind == fault.Unauthenticated && !ok: // the key has expired, or its tenant was deleted under the request
		shape = errorShapes[codeUnknownKey]
	case known.Kind == fault.Internal || !ok:
		return Failure{ErrorShape: errorShapes[codeInternalFailure], Message: "The request failed because of an internal error."}
	}
	message := known.Message
	if len(message) > maxMessageLength {
		message = strings.ToValidUTF8(message[:maxMessageLength], "") + "…"
	}
	return Failure{ErrorShape: shape, Message: message}
}

var (
	errUnknownKey  = fault.New(fault.Unauthenticated, codeUnknownKey, "The access key in the request is not known.")
	errNoAction    = fault.New(fault.NotFound, codeNoAction, "The request names no action.")
	errUnavailable = fault.New(fault.Unavailable, codeServiceUnavailable, "The request was cancelled.")
)

func signatureError(err error) error {
	code := codeBadSignature
	if errors.Is(err, sigv4.ErrUnsigned) {
		code = codeUnsigned
	}
	// SDKs look for "Signature expired" to correct their clocks.
	text := err.Error()
	return fault.New(fault.Unauthenticated, code, "%s%s.", strings.ToUpper(text[:1]), text[1:])
}

func invalidAction(format string, args ...any) error {
	return fault.New(fault.Invalid, codeInvalidAction, format, args...)
}

func actionNotHere(name string) error {
	return invalidAction("The action %.80s is not valid for this endpoint.", name)
}

func malformed(format string, args ...any) error {
	return fault.New(fault.Invalid, codeMalformedInput, format, args...)
}

func invalidParameter(format string, args ...any) error {
	return fault.New(fault.Invalid, codeInvalidParameter, format, args...)
}

// MissingParameter is the error for a request that lacks a member.
func MissingParameter(name string) error {
	return fault.New(fault.Invalid, codeMissingParameter, "The request must contain the parameter %s.", name)
}
