import { computed, reactive, type Ref, shallowReactive } from "vue";
import { api, ApiError, at, basedOn, isOutdated, type Schemas, unwrap } from "@/api/client";
import { refresh } from "@/api/queries";
import { dismiss, toast } from "@/ui/toast";
import { brief, type Card } from "./columns";
import { t } from "./messages";

export interface Moves {
  /** The column that a card is in, or is on its way to. */
  columnOf: (card: Card) => string;
  move: (card: Card, col: string, spam?: boolean) => void;
  /** Takes, by id, the column in which each card was seen. Resolves to whether the server answered. */
  moveMany: (from: Record<string, string>, col: string, spam?: boolean) => Promise<boolean>;
  /** Has the server file stored cards by rules. */
  refile: (call: () => Promise<Schemas["Moved"]>) => void;
  canUndo: Ref<boolean>;
  undo: () => void;
}

interface Step {
  moveId: string;
  moved: number;
  /** The step's only card, as it was before. */
  card?: Card;
  toast: number;
}

/** Moves cards on the screen at once, and on the server in the order in which the user did. */
export function useMoves(nameOf: (col: string) => string, onUndone: (card: Card) => void): Moves {
  const pending = reactive(new Map<string, string>());
  const done = shallowReactive<Step[]>([]);
  let tail: Promise<unknown> = Promise.resolve();

  function enqueue(call: () => Promise<unknown>, explain: (error: Error) => string): Promise<boolean> {
    const step: Promise<boolean> = tail.then(call).then(
      () => true,
      (error: Error) => (toast(explain(error), { failed: true }), false),
    );
    tail = step;
    void step.then(async () => {
      // A reload from before the last move would bring its card back for a moment.
      if (tail === step) await refresh("boards", "cards", "card");
      if (tail === step) pending.clear();
    });
    return step;
  }

  const columnOf = (card: Card): string => pending.get(card.id) ?? card.col;
  const asItIs = (error: Error): string => error.message;

  function record(text: string, { moveId, moved }: Pick<Step, "moveId" | "moved">, card?: Card): void {
    const step: Step = { moveId, moved, card, toast: toast(text, { undo: moved ? () => undo(step) : undefined }) };
    if (moved) done.push(step);
  }

  function move(card: Card, col: string, spam = false): void {
    const was = { ...card, col: columnOf(card) };
    if (was.col === col && was.spam === spam) return;
    pending.set(card.id, col);
    const title = brief(card);
    void enqueue(
      async () => {
        const body = { col, spam, seen: true };
        const { moves } = await unwrap(api.PATCH("/api/leads/{id}", { ...at({ id: card.id }), ...basedOn({ col: was.col }), body }));
        const text = spam ? t("markedSpam", { title }) : t("moved", { column: nameOf(col), title });
        record(text, { moveId: moves.at(-1)?.id ?? "", moved: 1 }, was);
      },
      (error) => (isOutdated(error) ? t("movedMeanwhile", { title }) : `${title}\n${error.message}`),
    );
  }

  function moveMany(from: Record<string, string>, col: string, spam = false): Promise<boolean> {
    const ids = Object.keys(from);
    for (const id of ids) pending.set(id, col);
    return enqueue(async () => {
      const step = await unwrap(api.POST("/api/leads/bulk", { body: { ids, from, col, spam } }));
      const left = step.moved < ids.length ? ` ${t("othersStayed", ids.length - step.moved)}` : "";
      record(t(spam ? "markedSpamMany" : "movedMany", { n: step.moved, column: nameOf(col) }) + left, step);
    }, asItIs);
  }

  function refile(call: () => Promise<Schemas["Moved"]>): void {
    void enqueue(async () => {
      const step = await call();
      record(step.moved ? t("refiled", step.moved) : t("nothingRefiled"), step);
    }, asItIs);
  }

  /** Without a step, it is the last one by the time of its turn. One that fails for a passing reason can be undone again. */
  function undo(wanted?: Step): void {
    void enqueue(
      async () => {
        const step = wanted ?? done.at(-1);
        if (!step || !done.includes(step)) return;
        const forget = (): void => (done.splice(done.indexOf(step), 1), dismiss(step.toast));
        const { moved } = await unwrap(api.POST("/api/leads/undo", { body: { moveId: step.moveId } })).catch((error: unknown) => {
          if (isOutdated(error)) forget();
          throw error;
        });
        forget();
        if (!step.card) return void toast(t("undoneMany", moved) + (moved < step.moved ? ` ${t("othersStayed", step.moved - moved)}` : ""));
        const card = await unwrap(api.GET("/api/leads/{id}", at({ id: step.card.id }))).catch(() => step.card as Card);
        pending.set(card.id, card.col);
        toast(t("undone", { column: nameOf(card.col), title: brief(card) }));
        onUndone(card);
      },
      (error) => (error instanceof ApiError && error.code === "moved_since" ? error.message : `${t("undoFailed")}\n${error.message}`),
    );
  }

  return { columnOf, move, moveMany, refile, canUndo: computed(() => done.length > 0), undo: () => undo() };
}
