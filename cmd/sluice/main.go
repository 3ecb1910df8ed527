// Sluice is a durable, multi-tenant Amazon SQS on PostgreSQL.
//
// Run "sluice serve" to start it, and "sluice help" for the other commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills at once

	err := run(ctx, os.Args)
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "sluice:", strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(1)
	}
}

// exitStatus ends the program with a code, when the reason has been printed already.
type exitStatus int //nolint:errname // it reads as what it is

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }
