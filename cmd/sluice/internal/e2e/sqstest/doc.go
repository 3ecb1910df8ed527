// Package sqstest holds a running Sluice to the behaviour of SQS, through the AWS
// SDK for Go and through signed HTTP requests of its own.
package sqstest
