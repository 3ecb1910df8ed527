package queue

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"sluice/modules/accounts/audit"
	"sluice/modules/accounts/identity"
	"sluice/modules/messaging/queue/internal/db"
	"sluice/modules/platform/postgres"
)

const (
	statusRunning   = "RUNNING"
	statusCompleted = "COMPLETED"
	statusFailed    = "FAILED"

	maxMoveRate = 500
	keptMoves   = 10
)

// taskHandle, as base64 of JSON, has the shape of AWS's.
type taskHandle struct {
	TaskID    uuid.UUID `json:"taskId"`
	SourceARN string    `json:"sourceArn"`
}

func (h taskHandle) String() string {
	encoded, _ := json.Marshal(h) // both fields always encode
	return base64.StdEncoding.EncodeToString(encoded)
}

// StartMove begins to move the messages that a dead-letter queue holds now, and returns the task's handle.
// Here and below, region is the request's, in which the ARNs must lie; if it is empty they may name any.
func (s *Service) StartMove(ctx context.Context, c *identity.Caller, region string, request MoveRequest) (string, error) {
	rate, err := inRange("MaxNumberOfMessagesPerSecond", request.Rate, 1, maxMoveRate, 0)
	if err != nil {
		return "", err
	}
	source, err := s.readByARN(ctx, c, ActionStartMove, region, "SourceArn", request.SourceARN)
	if err != nil {
		return "", err
	}
	var destination *storedQueue
	if request.DestinationARN != "" {
		if destination, err = s.readByARN(ctx, c, ActionMoveTo, source.Region, "DestinationArn", request.DestinationARN); err != nil {
			return "", err
		}
	}
	depth, err := measure(ctx, source)
	if err != nil {
		return "", err
	}
	starter, err := json.Marshal(rightsOf(c))
	if err != nil {
		return "", err
	}

	handle := taskHandle{TaskID: uuid.New(), SourceARN: source.arn}
	err = s.update(ctx, c, ActionStartMove, source.Ref, func(ctx context.Context, tx *postgres.Tx, source *storedQueue) error {
		if err := rightsOf(c).checkMove(ctx, tx, source, destination); err != nil {
			return err
		}
		err := db.New(tx).MoveTaskInsert(ctx, db.MoveTaskInsertParams{
			ID: pgtype.UUID{Bytes: handle.TaskID, Valid: true}, SourceID: source.ID, StartedBy: string(starter),
			DestinationArn: orNull(request.DestinationARN), Rate: orNull(rate), ToMove: depth.Visible,
		})
		if postgres.ViolatedUnique(err) == "MoveTasks_Running" {
			return invalidParameter("There is already a task running. Only one active task is allowed for a source queue arn at a given time.")
		} else if err != nil {
			return err
		}
		if err := db.New(tx).MoveTaskTrim(ctx, source.ID, keptMoves); err != nil {
			return err
		}
		recordAct(tx, c, source.queue, "queue.start_move", map[string]any{"task": handle.TaskID, "destination": request.DestinationARN})
		s.jobs.ScheduleTx(ctx, tx, source.Scope.ID(), jobMove, 0)
		return nil
	})
	if err != nil {
		return "", err
	}
	return handle.String(), nil
}

// checkMove asks for what AWS does: to take messages from the source, and to send them to each
// place that they may go. With no destination, that is every queue whose dead letters come here.
func (r *rights) checkMove(ctx context.Context, tx *postgres.Tx, source, destination *storedQueue) error {
	if err := cmp.Or(r.checkPolicy(ActionReceive, source.queue), r.checkPolicy(actDelete, source.queue)); err != nil {
		return err
	}
	if destination != nil {
		if err := r.checkRoute(ctx, tx, ActionStartMove, source.queue, destination.queue); err != nil {
			return err
		}
	}
	feeders, err := db.New(tx).QueueListSources(ctx, source.Name, source.Region)
	switch {
	case err != nil:
		return err
	case len(feeders) == 0:
		return invalidParameter("Source queue must be configured as a Dead Letter Queue.")
	case destination == nil:
		for _, name := range feeders {
			feeder, err := loadQueue(ctx, source.Scope, tx, Ref{Region: source.Region, Name: name})
			if err == nil {
				err = r.check(ActionMoveTo, feeder.queue)
			}
			if err != nil {
				return err
			}
		}
	case destination.ID == source.ID:
		return invalidParameter("The destination must not be the source queue.")
	case destination.FIFO != source.FIFO:
		return invalidParameter("The destination must be of the same type as the source queue.")
	}
	return nil
}

// CancelMove stops a running task, and returns how many messages it has moved. They stay moved.
func (s *Service) CancelMove(ctx context.Context, c *identity.Caller, region, encoded string) (moved int64, err error) {
	if encoded == "" {
		return 0, missingParameter("TaskHandle")
	}
	var handle taskHandle
	text, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || json.Unmarshal(text, &handle) != nil || handle.SourceARN == "" {
		return 0, invalidParameter("Value for parameter TaskHandle is invalid.")
	}
	r, id := rightsOf(c), pgtype.UUID{Bytes: handle.TaskID, Valid: true}
	if err := r.checkCaller(ActionCancelMove, ParseARN(handle.SourceARN)); err != nil {
		return 0, err
	}
	err = c.Tenant.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		row, err := db.New(tx).MoveTaskGetSource(ctx, id) // anyone can write a handle, so its ARN proves nothing
		if err != nil {
			return err
		}
		source, err := newQueue(c.Tenant.Scope, row)
		if err != nil {
			return err
		} else if region != "" && region != source.Region {
			return pgx.ErrNoRows
		}
		if err := r.check(ActionCancelMove, source.queue); err != nil {
			return err
		}
		moved, err = db.New(tx).MoveTaskCancel(ctx, id)
		audit.Record(tx, c.Actor(), audit.Act{Tenant: c.Tenant.ID, Action: "queue.cancel_move", Target: handle.TaskID.String()})
		return err
	})
	if !errors.Is(err, pgx.ErrNoRows) {
		return moved, err
	}
	if _, err := s.readByARN(ctx, c, ActionCancelMove, region, "SourceArn", handle.SourceARN); err != nil {
		return 0, err
	}
	return 0, notFound("Task does not exist.")
}

// Moves returns a source queue's latest tasks, newest first.
func (s *Service) Moves(ctx context.Context, c *identity.Caller, region, sourceARN string, maxResults *int) ([]MoveTask, error) {
	most, err := inRange("MaxResults", maxResults, 1, keptMoves, 1)
	if err != nil {
		return nil, err
	}
	source, err := s.readByARN(ctx, c, ActionListMoves, region, "SourceArn", sourceARN)
	if err != nil {
		return nil, err
	}
	var rows []db.TenantMoveTask
	err = source.Scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err = db.New(conn).MoveTaskList(ctx, source.ID, most)
		return err
	})

	tasks := make([]MoveTask, len(rows))
	for i, row := range rows {
		tasks[i] = MoveTask{
			Status: row.Status, SourceARN: source.arn, DestinationARN: orZero(row.DestinationArn), Rate: int(orZero(row.Rate)),
			Moved: row.Moved, ToMove: row.ToMove, FailureReason: orZero(row.FailureReason), StartedAt: row.StartedAt,
		}
		if row.Status == statusRunning {
			tasks[i].Handle = taskHandle{TaskID: row.Id.Bytes, SourceARN: source.arn}.String()
		}
	}
	return tasks, err
}

func (s *Service) readByARN(ctx context.Context, c *identity.Caller, act Action, region, parameter, arn string) (*storedQueue, error) {
	ref := ParseARN(arn)
	switch {
	case arn == "":
		return nil, missingParameter(parameter)
	case ref == Ref{} || !validText(arn):
		return nil, invalidParameter("The parameter %s must be a queue's ARN.", parameter)
	case region != "" && region != ref.Region:
		return nil, notFound("The resource that you specified for the %s parameter doesn't exist in the region %s.", parameter, region)
	}
	q, err := s.read(ctx, c, act, ref)
	if errors.Is(err, ErrNoQueue) {
		return nil, notFound("The resource that you specified for the %s parameter doesn't exist.", parameter)
	}
	return q, err
}
