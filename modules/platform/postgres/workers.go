package postgres

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

const listStranded = `
WITH away AS MATERIALIZED (
	SELECT groupid FROM pg_dist_node WHERE groupid <> 0 AND isactive AND noderole = 'primary' AND NOT citus_check_connection_to_node(nodename, nodeport)
)
SELECT schemaid::regnamespace || '."' FROM pg_dist_schema
JOIN pg_dist_shard ON logicalrelid = to_regclass(schemaid::regnamespace || '."Queues"')
JOIN pg_dist_placement USING (shardid) JOIN away USING (groupid)`

const (
	workerCheckInterval = time.Second
	workerCheckTimeout  = 30 * time.Second
)

var errWorkerAway = errors.New("the tenant's Citus worker does not answer")

// workers knows the tenants whose Citus worker is away. They are refused without a connection,
// since a machine that has gone silent would let their calls hold the whole pool until they time out.
type workers struct {
	stranded atomic.Pointer[map[string]bool] // by the scopes' qualifiers
	suspect  chan struct{}
	start    sync.Once
	stop     context.CancelFunc
	running  sync.WaitGroup
}

func (w *workers) strands(qualifier string) bool {
	stranded := w.stranded.Load()
	return stranded != nil && (*stranded)[qualifier]
}

// doubtWorkers has the workers checked, after a call has failed for an outage.
func (db *DB) doubtWorkers() {
	w := &db.workers
	w.start.Do(func() {
		var ctx context.Context
		ctx, w.stop = context.WithCancel(context.Background())
		w.suspect = make(chan struct{}, 1)
		w.running.Go(func() { db.watchWorkers(ctx) })
	})
	select {
	case w.suspect <- struct{}{}:
	default:
	}
}

func (w *workers) close() {
	if w.start.Do(func() {}); w.stop != nil {
		w.stop()
	}
	w.running.Wait()
}

func (db *DB) watchWorkers(ctx context.Context) {
	for {
		stranded := db.findStranded(ctx)
		db.workers.stranded.Store(&stranded)
		select {
		case <-time.After(workerCheckInterval):
		case <-ctx.Done():
			return
		}
		if len(stranded) == 0 {
			select {
			case <-db.workers.suspect:
			case <-ctx.Done():
				return
			}
		}
	}
}

// findStranded uses a new session, as an older one would wait for ever on the connection that it keeps to a silent worker.
// If the coordinator cannot tell, nobody is stranded.
func (db *DB) findStranded(ctx context.Context) map[string]bool {
	ctx, cancel := context.WithTimeout(ctx, workerCheckTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, db.direct.Config().ConnConfig)
	if err != nil {
		return nil
	}
	defer conn.Close(ctx)
	if noticeCitus(ctx, conn, false) != nil {
		return nil
	}
	var qualifier string
	stranded := map[string]bool{}
	rows, _ := conn.Query(ctx, listStranded)
	if _, err := pgx.ForEachRow(rows, []any{&qualifier}, func() error { stranded[qualifier] = true; return nil }); err != nil {
		return nil
	}
	return stranded
}
