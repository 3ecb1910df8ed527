package sqs

import (
	"cmp"
	"strings"

	"sluice/modules/queue"
)

// onQueue is embedded by the input of every action that is about one queue.
type onQueue struct {
	QueueURL string `json:"QueueUrl"`
}

// queueInput is an input that embeds [onQueue].
type queueInput interface {
	queueName(c *call) (string, error)
	dropHost(c *call)
}

// dropHost makes the input the same through whichever node's URL it came.
func (in *onQueue) dropHost(c *call) {
	if name, err := in.queueName(c); err == nil {
		in.QueueURL = name
	}
}

// queueName finds the queue that the member names, or else the request's path.
// Only the last two segments count, so a URL from AWS or from behind a proxy works.
func (in *onQueue) queueName(c *call) (string, error) {
	url := strings.Trim(cmp.Or(in.QueueURL, c.request.URL.Path), "/")
	if url == "" {
		return "", missingParameter("QueueUrl")
	}
	slash := strings.LastIndexByte(url, '/')
	if slash < 0 {
		return url, nil
	}
	base, name := url[:slash], url[slash+1:]
	if account := base[strings.LastIndexByte(base, '/')+1:]; account != c.tenant.AccountID {
		return "", queue.ErrNoQueue
	}
	return name, nil
}

func (c *call) queueURL(name string) string {
	base := c.handler.config.PublicURL
	switch {
	case base != "":
	case c.request.TLS != nil:
		base = "https://" + c.request.Host
	default:
		base = "http://" + c.request.Host
	}
	return base + "/" + c.tenant.AccountID + "/" + name
}

func (c *call) queueURLs(names []string) []string {
	urls := make([]string, len(names))
	for i, name := range names {
		urls[i] = c.queueURL(name)
	}
	return urls
}
