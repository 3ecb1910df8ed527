// Package sts offers the one action of AWS STS that queue tools need: GetCallerIdentity,
// by which Terraform and its like learn their account. As on AWS, it needs no permission.
package sts

import (
	"context"

	"sluice/modules/messaging/aws"
)

type callerIdentity struct {
	ARN     string `json:"Arn" xml:"Arn"`
	UserID  string `json:"UserId" xml:"UserId"`
	Account string
}

// New returns the service for an [aws.Handler].
func New() *aws.Service {
	return &aws.Service{
		Name: "sts", Namespace: "https://sts.amazonaws.com/doc/2011-06-15/",
		Actions: []aws.Action{{Name: "GetCallerIdentity", NewInput: aws.NewInput[struct{}], Effect: aws.ChangesNothing}},
		Serve: func(ctx context.Context, c aws.Call) {
			_, err := c.Decode()
			if err == nil {
				err = c.Answer(&callerIdentity{ARN: c.Caller.ARN(), UserID: c.Caller.Name, Account: c.Caller.Tenant.AccountID})
			}
			c.Finish(ctx, err)
		},
	}
}
