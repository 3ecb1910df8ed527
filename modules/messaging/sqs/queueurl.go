package sqs

import (
	"cmp"
	"strings"

	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/aws"
	"sluice/modules/messaging/queue"
)

// onQueue is embedded by the input of every action that takes a queue's URL.
type onQueue struct {
	QueueURL string `json:"QueueUrl"`
}

// queueInput is the input of an action that is about one queue, which may be another account's.
type queueInput interface {
	locate(c *call) (queue.Ref, error)
}

// locate finds the queue that the member names, or else the request's path.
// Only the last two segments count, so a URL from AWS or from behind a proxy works.
func (in *onQueue) locate(c *call) (queue.Ref, error) {
	url := strings.Trim(cmp.Or(in.QueueURL, c.Request.URL.Path), "/")
	if url == "" {
		return queue.Ref{}, aws.MissingParameter("QueueUrl")
	}
	ref := queue.Ref{Account: c.Caller.Tenant.AccountID, Region: c.region, Name: url}
	if slash := strings.LastIndexByte(url, '/'); slash >= 0 {
		base := url[:slash]
		ref.Account, ref.Name = base[strings.LastIndexByte(base, '/')+1:], url[slash+1:]
	}
	if ref.Account == "queue" && c.Caller.Method == identity.ByDev { // ElasticMQ's shape
		ref.Account = c.Caller.Tenant.AccountID
	}
	if ref.Account == "" {
		return queue.Ref{}, queue.ErrNoQueue
	}
	in.QueueURL = ref.Name // a repeat is the same request through whichever node's URL it comes
	return ref, nil
}

func (c *call) queueURL(name string) string {
	return c.BaseURL() + "/" + c.owner.AccountID + "/" + name
}

func (c *call) queueURLs(names []string) []string {
	urls := make([]string, len(names))
	for i, name := range names {
		urls[i] = c.queueURL(name)
	}
	return urls
}
