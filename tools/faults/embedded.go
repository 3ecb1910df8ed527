package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"sluice/cmd/sluice/harness"
)

// lone is one server on its embedded database, with the queues kept and flood.
type lone struct {
	*lab

	machine *harness.Machine
	server  *harness.Server
	client  *sqs.Client
	kept    atomic.Int64
}

func (l *lab) startLone(dataDir string) *lone {
	o := &lone{lab: l, machine: l.machine.With(harness.Settings{"SLUICE_DATA_DIR": dataDir, "SLUICE_ADDR": l.freeAddr()})}
	o.machine.DataDir = dataDir
	l.Cleanup(func() { o.machine.Try("migrate", "status") }) // stops a PostgreSQL that a failure left
	o.server = o.machine.Serve()
	o.client = o.machine.Credentials().Client(o.server.URL)
	must(o.client.CreateQueue(l.ctx, &sqs.CreateQueueInput{QueueName: new("kept")}))
	return o
}

func (o *lone) send(queue, body string) error {
	_, err := o.client.SendMessage(o.ctx, &sqs.SendMessageInput{QueueUrl: &queue, MessageBody: &body})
	if err == nil && queue == "kept" {
		o.kept.Add(1)
	}
	return err
}

// flood fills a new queue until it is refused, with a few messages for the queue kept all the way through.
func (o *lone) flood(queue string, size int) {
	must(o.client.CreateQueue(o.ctx, &sqs.CreateQueueInput{QueueName: &queue}))
	var (
		senders  sync.WaitGroup
		sent     atomic.Int64
		refusals [8]error
	)
	for i := range refusals {
		senders.Go(func() {
			for body := strings.Repeat(rand.Text(), size/26); refusals[i] == nil; {
				if refusals[i] = o.send(queue, body); refusals[i] == nil && sent.Add(1)%50 == 0 {
					refusals[i] = o.send("kept", body)
				}
			}
		})
	}
	senders.Wait()
	for _, refusal := range refusals {
		if !strings.Contains(refusal.Error(), "disk is full") {
			fail("a send was refused otherwise than for the disk: %w", refusal)
		}
	}
	note("%d messages of %d bytes were taken before the first refusal", sent.Load(), size)
}

func (o *lone) awaitRoom(after string) {
	began := time.Now()
	o.await("a send", func() bool { return o.send("kept", "there is room") == nil })
	o.server.AwaitStatus("/ready", http.StatusOK)
	note("sends work %s after %s", time.Since(began).Round(100*time.Millisecond), after)
}

// checkKept fails unless every acknowledged message of the queue kept is there.
func (o *lone) checkKept() {
	count := o.machine.Run("psql", "-Atc", `SELECT count(*) FROM "Messages" WHERE "QueueId" = (SELECT "Id" FROM "Queues" WHERE "Name" = 'kept')`)
	if count != fmt.Sprint(o.kept.Load()) {
		fail("%s of %d messages are left", count, o.kept.Load())
	}
}

// embeddedDisk fills the embedded database's disk with messages, and then with another program's file. Only the API is used to recover.
func embeddedDisk(l *lab) {
	l.mountDisk()
	o := l.startLone(l.path("disk/data"))
	for _, size := range []int{200_000, 7000} {
		queue := fmt.Sprint("flood", size)
		o.flood(queue, size)
		o.server.Stop()
		o.server = o.machine.Serve()
		must(o.client.PurgeQueue(l.ctx, &sqs.PurgeQueueInput{QueueUrl: &queue}))
		o.awaitRoom("a restart and a purge")
	}

	o.flood("last", 200_000)
	o.server.Kill()
	o.machine.KillPostgres()
	fill(l.path("disk/ballast"))
	o.server = o.machine.Serve()
	o.server.AwaitStatus("/ready", http.StatusServiceUnavailable)
	must(o.client.DeleteQueue(l.ctx, &sqs.DeleteQueueInput{QueueUrl: new("last")}))
	l.await("the deleted queue's messages to go", func() bool {
		return o.machine.Run("psql", "-Atc", `SELECT count(*) FROM "Messages"`) == fmt.Sprint(o.kept.Load())
	})
	note("after a crash on a disk with no byte free, it starts and deletes")
	check(os.Remove(l.path("disk/ballast")))
	o.awaitRoom("the file's removal")
	o.checkKept()
	o.server.Stop()
}

// major moves the embedded database to the PostgreSQL that -newer names.
func major(l *lab) {
	if l.newer == "" {
		fail("give -newer")
	}
	o := l.startLone(l.path("data"))
	check(o.send("kept", "before"))
	o.machine = o.machine.With(harness.Settings{"SLUICE_POSTGRES_BIN": l.newer})
	note("while it serves: %s", o.machine.Refused("migrate", "postgres"))
	o.server.Stop()
	if refusal := o.machine.Refused("serve"); !strings.Contains(refusal, "sluice migrate postgres") {
		fail("the refusal names no way forward: %s", refusal)
	}
	note("%s", o.machine.Run("migrate", "postgres", "--old-bin", os.Getenv("SLUICE_POSTGRES_BIN")))
	o.server = o.machine.Serve()
	o.awaitRoom("the start")
	o.checkKept()
	if got := must(o.client.ReceiveMessage(l.ctx, &sqs.ReceiveMessageInput{QueueUrl: new("kept")})); *got.Messages[0].Body != "before" {
		fail("the first message is %q", *got.Messages[0].Body)
	}
	o.server.Stop()
}
