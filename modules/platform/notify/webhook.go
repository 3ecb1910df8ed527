package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"sluice/modules/platform/i18n"
	"sluice/modules/platform/outbound"
)

const maxAnswerBytes = 64 << 10

// Event is a webhook's body, in the shape that Standard Webhooks recommends.
type Event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      any       `json:"data"`
}

// Webhook posts an event. Its id must be the same on every try.
func (s *Sender) Webhook(ctx context.Context, to Address, id string, event Event) Outcome {
	body, err := json.Marshal(event)
	if err != nil {
		return unreached(err)
	}
	return Post(ctx, s.webhooks, to, id, http.Header{"Content-Type": {"application/json"}}, body)
}

// Post signs a body as Standard Webhooks asks, and posts it. It adds to the header.
func Post(ctx context.Context, client *http.Client, to Address, id string, header http.Header, body []byte) Outcome {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(body))
	if err == nil {
		request.Header, err = header, sign(header, to.Secret, id, body)
	}
	if err != nil {
		return unreached(err)
	}
	reply, err := client.Do(request)
	if err != nil {
		return unreached(err)
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, maxAnswerBytes) // to keep the connection; the status has said what matters
	status := reply.StatusCode
	if status/100 == 2 {
		return Outcome{}
	}
	return Outcome{
		Cause:   i18n.T("Вебхук ответил кодом %d", "The webhook answered with status %d").With(status),
		Refused: status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge || status == http.StatusUnprocessableEntity,
		Wait:    min(outbound.RetryAfter(reply), maxRetryAfter),
	}
}

func sign(header http.Header, secret, id string, body []byte) error {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	header.Set("User-Agent", "Sluice")
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return err
}
