package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"sluice/cmd/sluice/harness"
	"sluice/modules/platform/postgres/embedded"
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

// crash is why PostgreSQL first crashed by itself, or "".
func (o *lone) crash() string {
	return string(regexp.MustCompile(`PANIC.*`).Find(must(os.ReadFile(filepath.Join(o.machine.DataDir, embedded.LogFile)))))
}

// awaitDeletion waits until only the messages of the queue kept are stored. PostgreSQL must not crash on the way.
func (o *lone) awaitDeletion() {
	o.await("the messages to go", func() bool {
		if cause := o.crash(); cause != "" {
			fail("PostgreSQL crashed: %s", cause)
		}
		o.sleep(250 * time.Millisecond)
		return o.machine.Try("psql", "-Atc", `SELECT count(*) FROM "Messages"`).Stdout.String() == fmt.Sprintln(o.kept.Load())
	})
}

// embeddedDisk fills the embedded database's disk with messages, and with another program's file. Only the API is used to recover.
func embeddedDisk(l *lab) {
	l.mountDisk()
	o, ballast := l.startLone(l.path("disk/data")), l.path("disk/ballast")
	o.crashAndDelete("first", ballast) // while the disk takes the most, and the log has the fewest files to reuse
	for _, size := range []int{200_000, 7000} {
		queue := fmt.Sprint("flood", size)
		o.flood(queue, size)
		o.server.Stop()
		o.server = o.machine.Serve()
		must(o.client.PurgeQueue(l.ctx, &sqs.PurgeQueueInput{QueueUrl: &queue}))
		o.awaitDeletion()
		o.awaitRoom("a restart and a purge")
	}
	o.crashAndDelete("last", ballast)
	o.overrunLog(ballast)
	o.checkKept()
	o.server.Stop()
}

// crashAndDelete floods a queue, kills both processes, and deletes the queue on a disk with no byte free.
func (o *lone) crashAndDelete(queue, ballast string) {
	o.flood(queue, 200_000)
	o.server.Kill()
	o.machine.KillPostgres()
	fill(ballast)
	o.server = o.machine.Serve()
	o.server.AwaitStatus("/ready", http.StatusServiceUnavailable)
	must(o.client.DeleteQueue(o.ctx, &sqs.DeleteQueueInput{QueueUrl: &queue}))
	o.awaitDeletion()
	note("after a crash on a disk with no byte free, it starts and deletes")
	check(os.Remove(ballast))
	o.awaitRoom("the file's removal")
}

// overrunLog fills the disk under the running server, and has one statement write log until PostgreSQL crashes for want of room.
func (o *lone) overrunLog(ballast string) {
	reserve := filepath.Join(o.machine.DataDir, "postgres", "sluice.reserve")
	isHeld := func() bool { _, err := os.Stat(reserve); return err == nil }
	o.await("the reserve", isHeld)
	o.sleep(time.Second)
	fill(ballast)
	o.await("the reserve to be given up", func() bool { return !isHeld() })
	burst := o.machine.Try("psql", "-c", `SELECT count(pg_logical_emit_message(true, '', repeat('x', 100000))) FROM generate_series(1, 5000)`)
	if o.crash() == "" {
		fail("the log found room: %s", &burst.Stderr)
	}
	began := time.Now()
	o.await("a receive", func() bool {
		got, err := o.client.ReceiveMessage(o.ctx, &sqs.ReceiveMessageInput{QueueUrl: new("kept")})
		return err == nil && len(got.Messages) > 0
	})
	note("receives work %s after the log ran out of room", time.Since(began).Round(100*time.Millisecond))
	check(os.Remove(ballast))
	o.awaitRoom("the file's removal")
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
