import { canWrite } from "@/api/session";
import { useHotkeys } from "@/lib/hotkeys";
import type { Board } from "./board";
import type { Card } from "./columns";

export function useBoardKeys(board: Board, showHelp: () => void): void {
  const { selected, lists } = board;
  const currentColumn = (): string => (selected.value ? board.columnOf(selected.value) : "");

  /** The first card in view in the first of these columns that has one. */
  function firstOf(ids: string[]): Card | undefined {
    return ids.map((id) => lists.get(id)?.neighbour(undefined, 0)).find(Boolean);
  }

  function step(by: number): void {
    const list = lists.get(currentColumn());
    const card = list ? list.neighbour(selected.value?.id, by) : firstOf(board.columns.value.map(({ id }) => id));
    if (card) board.goTo(card);
  }

  function sidestep(by: number): void {
    const ids = board.columns.value.map(({ id }) => id);
    if (by < 0) ids.reverse();
    const card = firstOf(ids.slice(ids.indexOf(currentColumn()) + 1));
    if (card) board.goTo(card);
  }

  // A key that is held down would sweep a whole column away.
  const onSelected = (act: (card: Card) => void) => (event: KeyboardEvent) => !event.repeat && selected.value && act(selected.value);

  const moving = (col: string, spam?: boolean) => (event: KeyboardEvent) =>
    board.picked.size > 0 ? board.movePicked(col, spam) : onSelected((card) => board.triage(card, col, spam))(event);

  useHotkeys({
    j: () => step(1),
    k: () => step(-1),
    h: () => sidestep(-1),
    l: () => sidestep(1),
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    ArrowLeft: () => sidestep(-1),
    ArrowRight: () => sidestep(1),
    o: onSelected(board.open),
    ...(canWrite.value && {
      t: moving("taken"),
      x: moving("trash"),
      s: moving("trash", true),
      e: moving("archive"),
      v: onSelected((card) => board.pick(card)),
      m: onSelected((card) => (board.menuId.value = card.id)),
      u: (event: KeyboardEvent) => event.repeat || board.undo(),
    }),
    Escape: () => (board.openId.value || !board.picking.value ? board.close() : (board.picking.value = false)),
    "?": showHelp,
  });
}
