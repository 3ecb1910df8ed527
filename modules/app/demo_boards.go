package app

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"time"

	"sluice/modules/leads/alerts"
	"sluice/modules/leads/classify/bayes"
	"sluice/modules/leads/kanban"
	"sluice/modules/leads/settings"
	"sluice/modules/leads/sources"
	"sluice/modules/platform/notify"
	"sluice/modules/platform/postgres"
)

var demoBoards = []kanban.BoardChange{
	{Name: new("Бэкенд"), Color: new("#0ea5e9"), AutoFile: new(true), Rules: &kanban.BoardRules{Stack: []string{"Go", "Python", "Java", "C#"}, Type: kanban.Hire}},
	{Name: new("Фронтенд"), Color: new("#22c55e"), AutoFile: new(true), Rules: &kanban.BoardRules{Stack: []string{"Vue", "React"}}},
	{Name: new("Дизайн"), Color: new("#ec4899"), AutoFile: new(true), Rules: &kanban.BoardRules{Keywords: []string{"дизайнер", "designer"}}},
}

// fillDemoBoards does what a user would: it sets things up, imports posts and sorts a few cards.
func (a *App) fillDemoBoards(ctx context.Context, scope *postgres.Scope) error {
	for _, step := range []func(context.Context, *postgres.Scope) error{a.setUpDemo, a.teachDemo, a.importDemo, a.sortDemo} {
		if err := step(ctx, scope); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) setUpDemo(ctx context.Context, scope *postgres.Scope) error {
	for _, board := range demoBoards {
		if _, err := a.Kanban.CreateBoard(ctx, scope, board); err != nil {
			return err
		}
	}
	alert := alerts.AlertChange{Kind: new(notify.Webhook), URL: new("https://crm.example/hooks/sluice"), Enabled: new(false)}
	if _, err := a.Alerts.Create(ctx, scope, alert); err != nil {
		return err
	}
	_, err := a.Settings.Update(ctx, scope, settings.Changes{"stopPhrases": json.RawMessage(`["без оплаты", "за отзыв"]`)})
	return err
}

func (a *App) teachDemo(ctx context.Context, scope *postgres.Scope) error {
	var lessons []bayes.Lesson
	for _, text := range demoSpam {
		lessons = append(lessons, bayes.Lesson{Text: text, Label: bayes.LabelSpam, Weight: 1})
	}
	for _, post := range demoOffers {
		lessons = append(lessons, bayes.Lesson{Text: post.text, Label: bayes.LabelHam, Weight: 1})
	}
	return a.Learner.Teach(ctx, scope, lessons)
}

// importDemo ticks, so that the cards are there at the first login, and also when the pump is off.
func (a *App) importDemo(ctx context.Context, scope *postgres.Scope) error {
	var file bytes.Buffer
	for id, post := range slices.Concat(demoOffers, demoRejects) {
		err := json.NewEncoder(&file).Encode(map[string]any{
			"text": post.text, "dialogId": post.channel.Handle, "msgId": id, "msgAt": time.Now().Add(-post.age).UnixMilli(),
			"channelName": post.channel.Name, "channelHandle": post.channel.Handle, "channelHue": post.channel.Hue,
		})
		if err != nil {
			return err
		}
	}
	if _, err := a.Sources.Import(ctx, scope, sources.File{Reader: &file, Name: "demo.jsonl", Size: int64(file.Len())}); err != nil {
		return err
	}
	for range len(demoOffers) + len(demoRejects) {
		if tick, err := a.Pipeline.Tick(ctx, scope); err != nil || tick.Queue == 0 {
			return err
		}
	}
	return nil
}

func (a *App) sortDemo(ctx context.Context, scope *postgres.Scope) error {
	return a.Kanban.Each(ctx, scope, kanban.Filter{}, func(card kanban.Card) (err error) {
		i := slices.IndexFunc(demoOffers, func(post demoPost) bool { return post.text == card.SourceMsg })
		if i < 0 {
			return nil
		}
		post := demoOffers[i]
		if post.comment != "" {
			_, err = a.Kanban.Comment(ctx, scope, card.ID, demoName, post.comment)
		}
		if err == nil && post.movedTo != "" {
			_, err = a.Kanban.Edit(ctx, scope, card.ID, kanban.Edit{Col: post.movedTo, By: demoName, Marks: kanban.Marks{Seen: new(true)}})
		}
		return err
	})
}
