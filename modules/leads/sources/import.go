package sources

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/sources/internal/db"
	"sluice/modules/leads/sources/internal/postfile"
	"sluice/modules/platform/dbutil"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
	"sluice/modules/platform/ingress"
	"sluice/modules/platform/postgres"
)

// A batch commits once it has this many posts, bytes of file or seconds behind it.
const (
	batchPosts = 1000
	batchBytes = 2 << 20
	batchTime  = time.Second

	deadlockAttempts = 5
)

// Importer feeds files to the pipeline.
type Importer struct {
	pipeline *pipeline.Service
	settings *settings.Service
	cleaner  *ingress.Cleaner
}

// NewImporter returns an importer. It needs none of the rest of [Service].
func NewImporter(pipeline *pipeline.Service, settings *settings.Service, cleaner *ingress.Cleaner) *Importer {
	return &Importer{pipeline: pipeline, settings: settings, cleaner: cleaner}
}

// File is a file to import.
type File struct {
	io.Reader

	// Name and Size, which may be unknown, only serve the list of imports.
	Name string
	Size int64
	// Charset is UTF-8 unless given.
	Charset string
	// Next, if set, returns the following file of the same import, of which only Reader, Name and Charset count, or io.EOF.
	Next func() (File, error)
	// KeepOld exempts the posts from the stale check.
	KeepOld bool
}

// ImportCounts says how far an import has come.
type ImportCounts struct {
	Read    int64 `json:"read" doc:"Records of the file: queued plus skipped."`
	Queued  int64 `json:"queued"`
	Skipped int64 `json:"skipped" doc:"Records without text, and posts that were waiting already."`
	Old     int64 `json:"old" doc:"Posts that will be refused as stale."`
}

// ImportReport is the outcome of an import.
type ImportReport struct {
	ID string `json:"id" doc:"The sourceId of its cards."`
	ImportCounts
	Hint       string `json:"hint,omitempty" doc:"Advice, if most posts were too old or unreadable, or a part of the file was passed over."`
	PassedOver string `json:"passedOver,omitempty" doc:"The part of the hint that names unread sheets, or an export's next file."`
}

// Import queues a file's posts, batch by batch. After an error, what the report
// counts is committed all the same, and importing the file again is safe. Nothing
// stays of a file in the wrong encoding.
func (im *Importer) Import(ctx context.Context, scope *postgres.Scope, file File) (ImportReport, error) {
	current, err := im.settings.Get(ctx, scope)
	if err != nil {
		return ImportReport{}, err
	}
	run := &importRun{Importer: im, scope: scope, file: file, id: dbutil.NewID(importPrefix), flushedAt: time.Now()}
	if !file.KeepOld {
		run.horizon = archiveHorizon(scope, current)
	}
	if err := beginImport(ctx, scope, run.id, im.cleaner.String(ingress.Cut(file.Name, maxNameLength)), file.Size); err != nil {
		return ImportReport{}, err
	}

	// Once the client has gone there is nobody to tell, but what it sent is still kept.
	uncancelled := context.WithoutCancel(ctx)
	err = run.readFiles(func(post pipeline.Post) error { return run.add(uncancelled, post, ctx.Err()) })
	isGarbled := errors.Is(err, postfile.ErrNotUTF8)
	if run.storeErr == nil && !isGarbled {
		err = errors.Join(run.flush(uncancelled), err)
	}
	if err != nil {
		err = run.explain(err, !isGarbled)
	}
	if endErr := im.endImport(uncancelled, scope, run.id, err); err == nil {
		err = endErr
	}
	if isGarbled && run.committed.Queued > 0 {
		if _, undoErr := im.UndoImport(uncancelled, scope, run.id); undoErr != nil {
			return ImportReport{ID: run.id, ImportCounts: run.committed}, undoErr
		}
	}
	if isGarbled {
		return ImportReport{ID: run.id}, err
	}
	report := ImportReport{ID: run.id, ImportCounts: run.committed, PassedOver: run.passedOver(ctx)}
	report.Hint = strings.TrimSpace(report.PassedOver + " " + run.hint(ctx, current.ArchiveAfterDays))
	return report, err
}

// importRun is one import under way.
type importRun struct {
	*Importer

	scope   *postgres.Scope
	file    File
	id      string
	horizon time.Time

	batch                   []pipeline.Post
	bytesRead, flushedBytes int64
	batchText               int64 // in bytes, which also bounds the posts that come from the spool
	flushedAt               time.Time
	storeErr                error

	// seen counts the batch too, and committed does not.
	seen, committed ImportCounts
	posts, garbled  int64

	laterFile string // the name of the one being read, unless that is the first
	unread    postfile.Unread
}

func (r *importRun) readFiles(emit postfile.Emit) error {
	for {
		unread, err := postfile.Read(r, r.file.Charset, r.cleaner, emit)
		r.unread = postfile.Unread{Continues: unread.Continues, Sheets: append(r.unread.Sheets, unread.Sheets...)}
		if err != nil || r.file.Next == nil {
			return err
		}
		next, err := r.file.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		r.file.Reader, r.file.Charset, r.laterFile = next.Reader, next.Charset, next.Name
	}
}

// Read counts the file's bytes, and words a failure to get them.
func (r *importRun) Read(buffer []byte) (int, error) {
	n, err := r.file.Read(buffer)
	if r.bytesRead += int64(n); err != nil && !errors.Is(err, io.EOF) && !fault.Is(err, fault.Unavailable) {
		// The cause is quoted and not wrapped: a decoder would take an unexpected EOF for its own.
		return n, fault.Translated(fault.Invalid, "broken_file",
			i18n.T("Файл оборвался на байте %d: %.200s", "The file broke off at byte %d: %.200s").With(r.bytesRead, err.Error()))
	}
	return n, err
}

func (r *importRun) add(ctx context.Context, post pipeline.Post, interrupted error) error {
	r.seen.Read++
	if post.Text != "" {
		post.SourceID, post.KeepOld = r.id, r.file.KeepOld
		r.batch = append(r.batch, post)
		r.posts++
		r.batchText += int64(len(post.Text))
		if !post.MsgAt.IsZero() && post.MsgAt.Before(r.horizon) {
			r.seen.Old++
		}
		if !utf8.ValidString(post.Text) || strings.Contains(post.Text, "\ufffd") {
			r.garbled++
		}
	}
	if interrupted != nil {
		return fault.Translated(fault.Invalid, "interrupted", interruptedText)
	}
	if len(r.batch) < batchPosts && max(r.batchText, r.bytesRead-r.flushedBytes) < batchBytes && time.Since(r.flushedAt) < batchTime {
		return nil
	}
	return r.flush(ctx)
}

// flush commits the batch with the counts. Posts that are waiting already are locked
// in the file's order and by the pump in its own, so either may have to give way.
func (r *importRun) flush(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	r.batchText = 0
	var counts ImportCounts
	for range deadlockAttempts {
		counts = r.seen
		r.storeErr = r.scope.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			ids, err := r.pipeline.IngestTx(ctx, tx, r.scope, r.batch)
			if err != nil {
				return err
			}
			for _, id := range ids {
				if id != "" {
					counts.Queued++
				}
			}
			return db.New(tx).ImportAdvance(ctx, db.ImportAdvanceParams{
				ID: r.id, BytesRead: r.bytesRead, Read: counts.Read, Queued: counts.Queued, Old: counts.Old,
			})
		})
		if !postgres.IsBlocked(r.storeErr) {
			break
		}
	}
	if r.storeErr == nil {
		counts.Skipped = counts.Read - counts.Queued
		r.seen, r.committed, r.batch, r.flushedBytes, r.flushedAt = counts, counts, r.batch[:0], r.bytesRead, time.Now()
	}
	return r.storeErr
}

// explain adds to a fault of a file, or a limit that it met, which one it is, and what was kept before it.
func (r *importRun) explain(err error, isKept bool) error {
	cause := fault.From(err)
	if cause.Kind != fault.Forbidden && (cause.Kind != fault.Invalid || r.storeErr != nil) {
		return err
	}
	text := cause.Text()
	if r.laterFile != "" {
		text = i18n.T("%.200s: %s", "%.200s: %s").With(r.cleaner.String(r.laterFile), text)
	}
	if isKept && r.committed.Read > 0 {
		text = i18n.T("%s. Всё, что было до этого, сохранено: прочитано %d, в очереди %d", "%s. All before that is kept: %d read, %d queued").
			With(text, r.committed.Read, r.committed.Queued)
	}
	return fault.Translated(cause.Kind, cause.Code, text)
}

func (r *importRun) passedOver(ctx context.Context) string {
	var hints []string
	if r.unread.Continues {
		hints = append(hints, i18n.T(
			"Переписка продолжается в следующем файле экспорта (messages2.html и далее): загрузите и их, можно все сразу.",
			"The chat goes on in the export's next file (messages2.html and so on): import those too, or all at once.").In(ctx))
	}
	if len(r.unread.Sheets) > 0 {
		hints = append(hints, i18n.T("Пропущены листы, скрытые или без столбца text: %.300s.", "Sheets that are hidden or have no column named text were passed over: %.300s.").
			With(strings.Join(r.unread.Sheets, ", ")).In(ctx))
	}
	return strings.Join(hints, " ")
}

func (r *importRun) hint(ctx context.Context, days int) string {
	var hints []string
	if r.seen.Old*2 > r.posts {
		hints = append(hints, i18n.T(
			"Большинство постов (%d из %d) старше %d дн. и уйдут в отсев как устаревшие. Чтобы принять их, повторите импорт с keepOld=true (в командной строке: --keep-old).",
			"Most posts (%d of %d) are older than %d days, and will be refused as stale. To take them, import again with keepOld=true (on the command line, --keep-old).",
		).With(r.seen.Old, r.posts, days).In(ctx))
	}
	if r.garbled*2 > r.posts {
		hints = append(hints, i18n.T(
			"В большинстве постов (%d из %d) есть нечитаемые символы. Если файл не в UTF-8, повторите импорт с charset=windows-1251 или другой его кодировкой (--charset).",
			"Most posts (%d of %d) hold unreadable characters. If the file is not UTF-8, import again with charset=windows-1251, or whichever it has (--charset).",
		).With(r.garbled, r.posts).In(ctx))
	}
	return strings.Join(hints, " ")
}
