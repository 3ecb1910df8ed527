package queue

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"sluice/modules/identity"
	"sluice/modules/platform/postgres"
	"sluice/modules/queue/internal/db"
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
func (s *Service) StartMove(ctx context.Context, t *identity.Tenant, request MoveRequest) (string, error) {
	rate, err := inRange("MaxNumberOfMessagesPerSecond", request.Rate, 1, maxMoveRate, 0)
	if err != nil {
		return "", err
	}
	source, err := readByARN(ctx, t, "SourceArn", request.SourceARN)
	if err != nil {
		return "", err
	}
	if err := checkMove(ctx, t, source, request.DestinationARN); err != nil {
		return "", err
	}
	depth, err := measure(ctx, t.Scope, source)
	if err != nil {
		return "", err
	}

	handle := taskHandle{TaskID: uuid.New(), SourceARN: source.Arn}
	err = s.update(ctx, t, source.Name, func(ctx context.Context, tx *postgres.Tx, source db.TenantQueue) error {
		err := db.New(tx).MoveTaskInsert(ctx, db.MoveTaskInsertParams{
			ID: pgtype.UUID{Bytes: handle.TaskID, Valid: true}, SourceID: source.Id,
			DestinationArn: orNull(request.DestinationARN), Rate: orNull(rate), ToMove: depth.Visible,
		})
		if postgres.ViolatedUnique(err) == "MoveTasks_Running" {
			return invalidParameter("There is already a task running for this source queue.")
		} else if err != nil {
			return err
		}
		if err := db.New(tx).MoveTaskTrim(ctx, source.Id, keptMoves); err != nil {
			return err
		}
		audit(tx, t, "queue.start_move", source.Name, map[string]any{"task": handle.TaskID, "destination": request.DestinationARN})
		return s.jobs.Now(ctx, tx, t.ID, choreMove)
	})
	if err != nil {
		return "", err
	}
	return handle.String(), nil
}

func checkMove(ctx context.Context, t *identity.Tenant, source db.TenantQueue, destinationARN string) error {
	feeders, err := list(ctx, t, db.QueueListNamesParams{DeadLetterName: source.Name}, Page{MaxResults: new(1)})
	if err != nil {
		return err
	}
	if len(feeders.Names) == 0 {
		return invalidParameter("The source queue must be configured as a dead-letter queue.")
	}
	if destinationARN == "" {
		return nil
	}
	destination, err := readByARN(ctx, t, "DestinationArn", destinationARN)
	switch {
	case err != nil:
		return err
	case destination.Id == source.Id:
		return invalidParameter("The destination must not be the source queue.")
	case isFIFOName(destination.Name) != isFIFOName(source.Name):
		return invalidParameter("The destination must be of the same type as the source queue.")
	}
	return nil
}

// CancelMove stops a running task, and returns how many messages it has moved. They stay moved.
func (s *Service) CancelMove(ctx context.Context, t *identity.Tenant, encoded string) (moved int64, err error) {
	if encoded == "" {
		return 0, missingParameter("TaskHandle")
	}
	var handle taskHandle
	text, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || json.Unmarshal(text, &handle) != nil || handle.SourceARN == "" {
		return 0, invalidParameter("The TaskHandle is not one that StartMessageMoveTask returned.")
	}
	err = t.Scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		moved, err = db.New(tx).MoveTaskCancel(ctx, pgtype.UUID{Bytes: handle.TaskID, Valid: true})
		audit(tx, t, "queue.cancel_move", handle.TaskID.String(), nil)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, notFound("No running task has this handle.")
	}
	return moved, err
}

// Moves returns a source queue's latest tasks, newest first.
func (s *Service) Moves(ctx context.Context, t *identity.Tenant, sourceARN string, maxResults *int) ([]MoveTask, error) {
	most, err := inRange("MaxResults", maxResults, 1, keptMoves, 1)
	if err != nil {
		return nil, err
	}
	source, err := readByARN(ctx, t, "SourceArn", sourceARN)
	if err != nil {
		return nil, err
	}
	var rows []db.TenantMoveTask
	err = t.Scope.Read(ctx, func(ctx context.Context, conn postgres.Conn) error {
		rows, err = db.New(conn).MoveTaskList(ctx, source.Id, most)
		return err
	})

	tasks := make([]MoveTask, len(rows))
	for i, row := range rows {
		tasks[i] = MoveTask{
			Status: row.Status, SourceARN: source.Arn, DestinationARN: orZero(row.DestinationArn), Rate: int(orZero(row.Rate)),
			Moved: row.Moved, ToMove: row.ToMove, FailureReason: orZero(row.FailureReason), StartedAt: row.StartedAt,
		}
		if row.Status == statusRunning {
			tasks[i].Handle = taskHandle{TaskID: row.Id.Bytes, SourceARN: source.Arn}.String()
		}
	}
	return tasks, err
}

func readByARN(ctx context.Context, t *identity.Tenant, parameter, arn string) (db.TenantQueue, error) {
	if arn == "" {
		return db.TenantQueue{}, missingParameter(parameter)
	}
	if _, _, ok := splitARN(arn); !ok || !validText(arn) {
		return db.TenantQueue{}, invalidParameter("The parameter %s must be a queue's ARN.", parameter)
	}
	row, err := read(ctx, t, ownName(t, arn))
	if errors.Is(err, ErrNoQueue) {
		return row, notFound("The queue that the parameter %s names does not exist.", parameter)
	}
	return row, err
}
