package kanban

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	"sluice/modules/leads/kanban/internal/db"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/postgres"
)

const (
	maxBoards     = 200
	maxNameLength = 100
	maxPosition   = 1_000_000
	defaultColor  = "#6366f1"
)

var colorForm = regexp.MustCompile(`^(#[0-9A-Fa-f]{3,8}|[A-Za-z]{3,20})$`)

// IsColor reports whether text is a colour's hex code or name, and so safe to put in a style.
func IsColor(text string) bool { return colorForm.MatchString(text) }

// Board is a column that the user made.
type Board struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Color     string     `json:"color"`
	Position  int        `json:"position"`
	Suggested bool       `json:"suggested" doc:"Not yet accepted by the user, so the model neither learns nor fills it."`
	AutoFile  bool       `json:"autoFile" doc:"Takes the new cards that its rules accept."`
	Rules     BoardRules `json:"rules"`
}

// BoardChange sets the fields that it gives. Rules are replaced whole.
type BoardChange struct {
	Name      *string     `json:"name,omitempty"`
	Color     *string     `json:"color,omitempty"`
	Position  *int        `json:"position,omitempty"`
	Suggested *bool       `json:"suggested,omitempty"`
	AutoFile  *bool       `json:"autoFile,omitempty"`
	Rules     *BoardRules `json:"rules,omitempty"`
}

// Boards returns the tenant's boards, in order.
func (s *Service) Boards(ctx context.Context, scope *postgres.Scope) (Boards, error) {
	rows, err := listBoards(ctx, scope)
	if err != nil {
		return nil, err
	}
	return readBoards(rows)
}

func listBoards(ctx context.Context, scope *postgres.Scope) ([]db.TenantBoard, error) {
	return dbutil.Value(ctx, scope.Read, func(ctx context.Context, conn postgres.Conn) ([]db.TenantBoard, error) {
		return db.New(conn).BoardList(ctx)
	})
}

func readBoards(rows []db.TenantBoard) (boards Boards, err error) {
	boards = make(Boards, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		boards[i], err = readBoard(rows[i])
	}
	return boards, err
}

// Counts are the sizes of the columns at one moment.
type Counts struct {
	Cards  map[string]int64 `json:"counts" doc:"Cards by column: inbox, each board's id, taken, archive and trash."`
	Unseen map[string]int64 `json:"unseen" doc:"Those of them that nobody has seen. A column with none is left out."`
	Due    int64            `json:"due" doc:"Cards whose reminder has come and has not been cleared."`
	AsOf   int64            `json:"asOf" doc:"When they were counted."`
}

// Counts counts the cards in each fixed column, and in each board that has any.
func (s *Service) Counts(ctx context.Context, scope *postgres.Scope) (Counts, error) {
	counts := Counts{Cards: map[string]int64{Inbox: 0, Taken: 0, Archive: 0, Trash: 0}, Unseen: map[string]int64{}}
	err := scope.ReadIndexed(ctx, func(ctx context.Context, conn postgres.Conn) error {
		all, err := db.New(conn).CardCountByColumn(ctx)
		if err != nil {
			return err
		}
		for _, row := range all {
			counts.Cards[row.Col] = row.Count
		}
		unseen, err := db.New(conn).CardCountUnseen(ctx)
		if err != nil {
			return err
		}
		for _, row := range unseen {
			counts.Unseen[row.Col] = row.Count
		}
		due, err := db.New(conn).CardCountDue(ctx)
		counts.Due, counts.AsOf = due.Count, due.Now.UnixMilli()
		return err
	})
	return counts, err
}

// CreateBoard adds a board, by default after the others.
func (s *Service) CreateBoard(ctx context.Context, scope *postgres.Scope, change BoardChange) (board Board, err error) {
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tally, err := db.New(tx).BoardTally(ctx)
		if err != nil {
			return err
		}
		if tally.Boards >= maxBoards {
			return fault.BadInput(i18n.T("Досок не может быть больше %d", "There can be at most %d boards").With(maxBoards))
		}
		board = Board{ID: shortID("b_"), Color: defaultColor, Position: min(int(tally.NextPosition), maxPosition)}
		s.note(tx, scope, BoardsChanged)
		return saveBoard(ctx, tx, &board, change)
	})
	return board, err
}

// UpdateBoard changes a board. New rules move no stored card: [Service.Refile] does.
func (s *Service) UpdateBoard(ctx context.Context, scope *postgres.Scope, id string, change BoardChange) (board Board, err error) {
	err = scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		row, err := db.New(tx).BoardLock(ctx, id)
		if err != nil {
			return dbutil.OrAbsent(err, errNoBoard)
		}
		if board, err = readBoard(row); err != nil {
			return err
		}
		s.note(tx, scope, BoardsChanged)
		return saveBoard(ctx, tx, &board, change)
	})
	return board, err
}

// DeleteBoard deletes a board, and puts its cards in the inbox.
func (s *Service) DeleteBoard(ctx context.Context, scope *postgres.Scope, id string) error {
	ctx, cancel := context.WithTimeout(ctx, dbutil.BulkTimeout)
	defer cancel()
	return scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		// The board goes first: that waits for whoever is putting a card on it.
		if err := dbutil.Affected(db.New(tx).BoardDelete(ctx, id)); err != nil {
			return dbutil.OrAbsent(err, errNoBoard)
		}
		moved, err := db.New(tx).CardMoveOffBoard(ctx, id)
		if err != nil {
			return err
		}
		s.note(tx, scope, BoardsChanged)
		s.NoteChangedTx(tx, scope, moved)
		return s.OnBoardDelete.Run(ctx, tx, scope, id)
	})
}

func readBoard(row db.TenantBoard) (Board, error) {
	board := Board{ID: row.Id, Name: row.Name, Color: row.Color, Position: int(row.Position), Suggested: row.Suggested, AutoFile: row.AutoFile}
	err := json.Unmarshal(row.Rules, &board.Rules)
	board.Rules.complete()
	return board, err
}

func saveBoard(ctx context.Context, tx *postgres.Tx, board *Board, change BoardChange) error {
	set(&board.Name, change.Name)
	set(&board.Color, change.Color)
	set(&board.Position, change.Position)
	set(&board.Suggested, change.Suggested)
	set(&board.AutoFile, change.AutoFile)
	set(&board.Rules, change.Rules)
	if err := board.normalize(); err != nil {
		return err
	}
	rules, err := json.Marshal(board.Rules)
	if err != nil {
		return err
	}
	return db.New(tx).BoardUpsert(ctx, db.BoardUpsertParams{
		ID: board.ID, Name: board.Name, Color: board.Color, Position: int32(board.Position),
		Suggested: board.Suggested, AutoFile: board.AutoFile, Rules: string(rules),
	})
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (b *Board) normalize() error {
	b.Name = strings.TrimSpace(b.Name)
	switch {
	case b.Name == "" || utf8.RuneCountInString(b.Name) > maxNameLength:
		return fault.BadInput(i18n.T("name: в названии должно быть от 1 до %d символов", "name: must have 1 to %d characters").With(maxNameLength))
	case !IsColor(b.Color):
		return fault.BadInput(i18n.T("color: ожидается цвет вида #3b82f6", "color: expected a colour such as #3b82f6"))
	case b.Position < -maxPosition || b.Position > maxPosition:
		return fault.BadInput(i18n.T("position: ожидается число от -%[1]d до %[1]d", "position: expected a number from -%[1]d to %[1]d").With(maxPosition))
	}
	return b.Rules.Normalize()
}
