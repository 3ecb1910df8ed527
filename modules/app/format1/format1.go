// Package format1 reads the exports of Sluice's first release. They have views and no rows, so each view is
// turned back into the rows of that release's schema, which the import then migrates. That schema is fixed, and so is this package.
package format1

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"sluice/modules/accounts/transfer"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/rates"
	"sluice/modules/messaging/schemas"
)

type row = transfer.Row

// Part reads the sections that later formats pass over. The fingerprints are left to the job that reads old cards anew.
func Part(registry *schemas.Registry) transfer.Part {
	r := &reader{schemas: map[string]bool{}, nextSeq: math.MaxInt32}
	part := transfer.Part{
		Readers: map[string]transfer.Reader{"lessons": transfer.Each(r.lesson)},
		Finish:  func(ctx context.Context, im *transfer.Import) error { return registry.Derive(ctx, im.Tenant.Scope) },
	}
	for section, read := range map[string]func(*transfer.Import, row) error{
		"settings": settings, "cards": r.card, "rejects": r.reject, "queued_posts": r.queuedPost, "pipeline_counts": counts,
		"sources": source, "imports": fileImport, "alerts": alert, "llm": llm, "schemas": r.schema,
		"boards": func(im *transfer.Import, board row) error {
			return im.Add("Boards", take(board, "Id Name Color Position Suggested AutoFile Rules"))
		},
		"dedup_entries": func(im *transfer.Import, entry row) error {
			return im.Add("DedupEntries", take(entry, "Hash LeadId ItemId CreatedAt"))
		},
	} {
		part.Readers[section] = transfer.Each(read)
	}
	return part
}

type reader struct {
	schemas map[string]bool // by id
	nextSeq int64           // of a card; they come newest first
	taught  bool

	last time.Time
	ties time.Duration
}

// untie keeps the order of records that share a millisecond, by giving a time its microseconds.
func (r *reader) untie(stored row, column string, newestFirst bool) {
	at, ok := stored[column].(time.Time)
	if !ok {
		return
	}
	const most = time.Millisecond - time.Microsecond
	if r.ties = min(r.ties+time.Microsecond, most); !at.Equal(r.last) {
		r.last, r.ties = at, 0
	}
	if stored[column] = at.Add(r.ties); newestFirst {
		stored[column] = at.Add(most - r.ties)
	}
}

// take moves a view's members into a row. A column has the member of the same name, or is given as Column=member. Times are in milliseconds.
func take(view row, columns string) row {
	taken := row{}
	for column := range strings.FieldsSeq(columns) {
		column, member, _ := strings.Cut(column, "=")
		member = cmp.Or(member, strings.ToLower(column[:1])+column[1:])
		if milliseconds, err := strconv.ParseInt(view.Text(member), 10, 64); err == nil && strings.HasSuffix(column, "At") {
			view[member] = time.UnixMilli(milliseconds).UTC()
		}
		taken[column] = view[member]
		delete(view, member)
	}
	return taken
}

func object(value any) row {
	members, _ := value.(map[string]any) // what it lacks, its table refuses
	if members == nil {
		return row{}
	}
	return members
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// withChannel adds the three columns of a view's "ch".
func withChannel(view, taken row) row {
	channel := object(view["ch"])
	taken["ChannelName"], taken["ChannelHandle"], taken["ChannelHue"] = channel["name"], channel["handle"], channel["hue"]
	return taken
}

// oldDefaults are digests of the lists that the release came with. They were not stored, and today's are better.
var oldDefaults = map[string]string{
	"hireMarkers":   "06fa89682a5543b5",
	"resumeMarkers": "7cf6a894fcc2deb3",
	"levelTerms":    "2972116234678678",
}

func settings(im *transfer.Import, all row) (err error) {
	for key, value := range all {
		if digest := sha256.Sum256(fmt.Append(nil, value)); fmt.Sprintf("%x", digest[:8]) != oldDefaults[key] {
			err = errors.Join(err, im.Add("Settings", row{"Key": key, "Value": value}))
		}
	}
	return err
}

func (r *reader) card(im *transfer.Import, view row) error {
	card := take(view, "Id Col PrevCol Title Summary Contact SourceMsg SourceDialogId SourceMsgId SourceId ReceivedAt CreatedAt Comments")
	rest, label := take(view, "Spam AlsoIn"), ""
	if rest["Spam"] == true {
		label = kanban.LabelSpam
	} else if card.Text("Col") == kanban.Taken {
		label = kanban.LabelHam
	}
	var priced kanban.Card
	if budget, _ := json.Marshal(view["budget"]); json.Unmarshal(budget, &priced.Budget) == nil { // reading the card back finds a bad one
		kanban.Pricing{Rates: rates.Bundled()}.SetBudget(&priced, priced.Budget)
	}
	r.nextSeq--
	card["Seq"], card["Label"], card["Pay"], card["Details"] = r.nextSeq, label, priced.Pay, view
	err := im.Add("Cards", card)
	for _, item := range list(rest["AlsoIn"]) {
		copied := withChannel(object(item), take(object(item), "DialogId Link"))
		copied["CardId"] = card["Id"]
		err = errors.Join(err, im.Add("CardCopies", copied))
	}
	return err
}

const postColumns = "Id DialogId MsgId Text MsgAt SourceId Author Link "

func (r *reader) queuedPost(im *transfer.Import, view row) error {
	post := withChannel(view, take(view, postColumns+"Status Force CreatedAt=queuedAt"))
	r.untie(post, "CreatedAt", false)
	return im.Add("QueueItems", post)
}

func (r *reader) reject(im *transfer.Import, view row) error {
	rejected := withChannel(view, take(view, postColumns+"Stage Reason Kw Source RejectedAt Returned ReturnedAt ReturnReason"))
	rejected["ReasonEn"] = rejected["Reason"] // an export is in English
	r.untie(rejected, "RejectedAt", true)
	return im.Add("RejectedItems", rejected)
}

func counts(im *transfer.Import, view row) error {
	funnel, hour := object(view["funnel"]), im.Tenant.Scope.Now().Add(-im.Away).Truncate(time.Hour)
	err := im.Add("Pump", take(view, "MlDecisions AiDecisions"))
	for _, item := range append(list(funnel["stages"]), map[string]any{"stage": "card", "count": funnel["cards"]}) {
		if outcome := take(object(item), "Outcome=stage Count"); outcome.Text("Count") != "0" {
			outcome["Hour"] = hour
			err = errors.Join(err, im.Add("OutcomeCounts", outcome))
		}
	}
	return err
}

func source(im *transfer.Import, view row) error {
	stored := take(view, "Id Kind Address Name Enabled IntervalSeconds Failures LastSuccessAt PostsRead CardsMade CreatedAt")
	key := stored.Text("Address")
	if stored.Text("Name") == key {
		stored["Name"] = ""
	}
	switch stored["Secret"] = strings.Contains(key, "…"); stored.Text("Kind") { // which stands for a token
	case "channel":
		key = strings.ToLower(strings.TrimPrefix(key, "@"))
	case "bot":
		key, _, _ = strings.Cut(key, ":")
	}
	stored["Key"] = key
	return im.Add("Sources", stored)
}

func fileImport(im *transfer.Import, view row) error {
	stored := take(view, "Id Name Size BytesRead Read Queued Old CardsMade Error StartedAt UpdatedAt")
	stored["ErrorEn"], stored["Ended"] = stored["Error"], view.Text("status") != "running"
	return im.Add("Imports", stored)
}

func alert(im *transfer.Import, view row) error {
	stored, schedule := take(view, "Id Col Kind Enabled Language Sent Dropped LastSentAt LastError"), row{}
	for _, member := range []string{"mode", "digestAt", "quietFrom", "quietTo", "timeZone"} {
		schedule[member] = view[member]
	}
	stored["Address"], stored["Schedule"], stored["LastErrorEn"] = map[string]any(view), schedule, stored["LastError"]
	return im.Add("Alerts", stored)
}

func llm(im *transfer.Import, view row) (err error) {
	if view.Text("url") != "" {
		err = im.Add("LlmSettings", take(view, "Url Model DailyCap SealedKey=hasKey"))
	}
	for _, day := range list(view["usage"]) {
		err = errors.Join(err, im.Add("LlmUsage", take(object(day), "Day Calls Failures InputTokens OutputTokens")))
	}
	return err
}

type lesson struct {
	Label, TextHash string
	Weight          float64
	Features        []uint32
	TaughtAt        int64
}

func (r *reader) lesson(im *transfer.Import, view lesson) error {
	hash, err := strconv.ParseUint(view.TextHash, 16, 64)
	if err != nil {
		return transfer.Invalid("%.80q is no hash", view.TextHash)
	}
	if !r.taught {
		r.taught, err = true, im.Add("Model", row{"Version": 1})
	}
	features, _ := binary.Append([]byte{}, binary.LittleEndian, view.Features) // numbers have a fixed size
	return errors.Join(err, im.Add("Lessons", row{
		"Label": view.Label, "TextHash": int64(hash), "Weight": math.Round(view.Weight * 100), "Features": transfer.Bytes(features),
		"Version": 1, "TaughtAt": time.UnixMilli(view.TaughtAt).UTC(),
	}))
}

func (r *reader) schema(im *transfer.Import, view row) (err error) {
	if view["compatibility"] != nil {
		return im.Add("SchemaModes", take(view, "Subject Mode=compatibility"))
	}
	if id := view.Text("id"); !r.schemas[id] {
		// The last three are derived once all are in.
		r.schemas[id], err = true, im.Add("Schemas", row{
			"Id": view["id"], "Type": view["schemaType"], "Text": view["schema"], "References": append([]any{}, list(view["references"])...),
			"ReferenceIds": []int{}, "HasPii": false, "Fingerprint": transfer.Bytes([]byte(id)),
		})
	}
	version := take(view, "Subject Version SchemaId=id")
	version["Deleted"] = view["deleted"] == true
	return errors.Join(err, im.Add("SchemaVersions", version))
}
