package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/google/uuid"
)

const (
	operationHeader = "X-Operation-Id"

	// callTimeout is longer than Sluice's own patience, so that its refusals are seen.
	callTimeout = 12 * time.Second
	retryPause  = 25 * time.Millisecond
)

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// endpoint is a node as its clients see it.
type endpoint struct {
	name, url string
	sqs       *sqs.Client
}

func newEndpoint(n *node, t tenant) endpoint {
	url := "http://" + n.front.addr()
	return endpoint{name: n.name, url: url, sqs: sqs.New(sqs.Options{
		BaseEndpoint: &url, Region: "us-east-1", Retryer: aws.NopRetryer{}, HTTPClient: httpClient,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: t.AccessKey, SecretAccessKey: t.SecretKey}, nil
		}),
	})}
}

// client is one goroutine of a workload.
type client struct {
	*workload

	name   string
	random *rand.Rand
}

// call makes one try on a node chosen by chance, and reports whether it was acknowledged.
func (c *client) call(service string, do func(context.Context, endpoint) error) bool {
	node := c.endpoints[c.random.IntN(len(c.endpoints))]
	ctx, cancel := context.WithTimeout(c.ctx, callTimeout)
	defer cancel()
	start := c.history.now()
	err := do(ctx, node)
	if err == nil {
		c.history.served(node.name+" "+service, start)
		return true
	}
	status := 0
	if answer, ok := errors.AsType[statusError](err); ok && answer.HTTPStatusCode() != http.StatusOK { // a 200 may be cut short
		status = answer.HTTPStatusCode()
	}
	c.history.failed(status, err)
	pause(c.ctx, retryPause)
	return false
}

// insist repeats a call until it is acknowledged.
func (c *client) insist(service string, do func(context.Context, endpoint) error) bool {
	for c.ctx.Err() == nil {
		if c.call(service, do) {
			return true
		}
	}
	return false
}

func (c *client) oneIn(n int) bool { return c.random.IntN(n) == 0 }

func newOperationID() string { return uuid.Must(uuid.NewV7()).String() }

func withOperationID() func(*sqs.Options) {
	return sqs.WithAPIOptions(smithyhttp.SetHeaderValue(operationHeader, newOperationID()))
}

type statusError interface {
	error
	HTTPStatusCode() int
}

type apiError struct {
	status int
	body   []byte
}

func (e apiError) Error() string       { return fmt.Sprintf("%d %s", e.status, e.body) }
func (e apiError) HTTPStatusCode() int { return e.status }

func postJSON(ctx context.Context, url string, header http.Header, body, result any) error {
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(must(json.Marshal(body)))))
	request.Header = header.Clone()
	request.Header.Set("Content-Type", "application/json")
	response, err := httpClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		return apiError{response.StatusCode, answer}
	}
	return json.Unmarshal(answer, result)
}
