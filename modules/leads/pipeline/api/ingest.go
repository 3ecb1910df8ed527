package api

import (
	"context"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"sluice/modules/accounts/identity"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/pipeline"
	"sluice/modules/leads/settings"
	settingsapi "sluice/modules/leads/settings/api"
	"sluice/modules/platform/fault"
	"sluice/modules/platform/httpapi"
	"sluice/modules/platform/i18n"
)

var errDemoOff = fault.Translated(fault.NotFound, "demo_off", i18n.T("Демо-режим отключён", "Demo mode is off"))

// NewPost is a post to ingest.
type NewPost struct {
	Text          string  `json:"text" required:"false" doc:"Cut to 40,000 characters."`
	DialogID      *string `json:"dialogId,omitempty" doc:"The chat that it came from. An empty one skips the post."`
	ChannelName   string  `json:"channelName,omitempty"`
	ChannelHandle string  `json:"channelHandle,omitempty"`
	ChannelHue    string  `json:"channelHue,omitempty" doc:"A colour, such as #666."`
	MsgID         *int64  `json:"msgId,omitempty"`
	MsgAt         int64   `json:"msgAt,omitempty" doc:"Defaults to now."`
	Author        string  `json:"author,omitempty" doc:"Who wrote it. A handle, a phone or an e-mail address is the contact of a post that names none."`
	Link          string  `json:"link,omitempty" doc:"An http(s) or tg link back to the post."`
}

// Post returns the post, with dialog as its default dialog.
func (n *NewPost) Post(dialog string) pipeline.Post {
	post := pipeline.Post{
		Text: n.Text, DialogID: dialog, MsgID: n.MsgID, Author: n.Author, Link: n.Link,
		Channel: kanban.Channel{Name: n.ChannelName, Handle: n.ChannelHandle, Hue: n.ChannelHue},
	}
	if n.DialogID != nil {
		post.DialogID = *n.DialogID
	}
	if n.MsgAt != 0 {
		post.MsgAt = time.UnixMilli(n.MsgAt)
	}
	return post
}

type ingestion struct {
	Force bool `query:"force" doc:"Takes the post past every filter, as a return does."`
	Body  NewPost
}

// Ingested answers an ingest.
type Ingested struct {
	OK    bool                 `json:"ok"`
	ID    *string              `json:"id" doc:"Null if the post was skipped."`
	Queue pipeline.QueueCounts `json:"queue" doc:"With 200 or more posts waiting, it may be a second old."`
}

// PreviewText is a post to try.
type PreviewText struct {
	Text     string              `json:"text" required:"false"`
	Author   string              `json:"author,omitempty"`
	Settings settingsapi.Changes `json:"settings,omitempty" doc:"Laid over the saved ones."`
}

func (h handlers) addIngestRoutes(g *httpapi.Group) {
	// Repairing a byte takes three.
	const maxBody = 3*httpapi.MaxTextBytes + 1

	httpapi.Handle(g, httpapi.Route{
		ID: "ingest", Method: http.MethodPost, Path: "/pipeline/ingest", Summary: "Queue a post", MaxBodyBytes: maxBody,
	}, h.ingest("api"))
	httpapi.Handle(g.Under("/demo", h.requireDemo), httpapi.Route{
		ID: "ingestDemo", Method: http.MethodPost, Path: "/ingest", Summary: "Queue a post, in demo mode", MaxBodyBytes: maxBody,
	}, h.ingest("demo_channel"))
	httpapi.Handle(g, httpapi.Route{
		ID: "preview", Method: http.MethodPost, Path: "/pipeline/preview", Summary: "Say what would become of a post", MaxBodyBytes: maxBody,
		Repeat: httpapi.RepeatHarmless, ChangesNothing: true,
	}, h.preview)
}

func (h handlers) requireDemo(c *gin.Context) (context.Context, error) {
	if !h.demo {
		return nil, errDemoOff
	}
	return c.Request.Context(), nil
}

func (h handlers) ingest(dialog string) func(context.Context, *ingestion) (*httpapi.JSON[Ingested], error) {
	return func(ctx context.Context, in *ingestion) (*httpapi.JSON[Ingested], error) {
		post := in.Body.Post(dialog)
		post.Force = in.Force
		id, counts, err := h.service.Submit(ctx, httpapi.Scope(ctx), post)
		answer := Ingested{OK: true, Queue: counts}
		if id != "" {
			answer.ID = &id
		}
		return httpapi.Answer(answer), err
	}
}

func (h handlers) preview(ctx context.Context, in *struct{ Body PreviewText }) (*httpapi.JSON[pipeline.Preview], error) {
	preview, err := h.service.Preview(ctx, httpapi.Scope(ctx), in.Body.Text, in.Body.Author, settings.Changes(in.Body.Settings))
	return httpapi.Answer(identity.Shown(ctx, preview)), err
}
