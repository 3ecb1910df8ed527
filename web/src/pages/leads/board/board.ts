import { computed, inject, type InjectionKey, provide, type Ref, ref, shallowRef, watch } from "vue";
import { session } from "@/api/session";
import { useStored } from "@/lib/stored";
import { useUrlState } from "@/lib/url";
import type { Card, Column } from "./columns";
import { type Filters, filtersIn } from "./filters";
import { type Moves, useMoves } from "./moves";
import { type Picking, usePicking } from "./picking";

export const orders = ["date", "pay", "fit"] as const;
export type Order = (typeof orders)[number];

/** What a column lets the keyboard do. */
export interface ColumnList {
  /** The card `by` places from the one with this id. If that one is not loaded, the first in view. */
  neighbour: (id: string | undefined, by: number) => Card | undefined;
  loaded: () => Card[];
}

export interface Board extends Moves, Picking {
  columns: Ref<Column[]>;
  lists: Map<string, ColumnList>;
  search: Ref<string>;
  /** With the search. `narrowed` says that there are some. */
  filters: Ref<Filters>;
  narrowed: Ref<boolean>;
  sort: Ref<Order>;
  /** The ids of the columns that are collapsed in this browser. */
  folded: Ref<string[]>;
  /** Half-written comments, by card. They survive a look at another card, and a reload. */
  drafts: Ref<Record<string, string>>;
  /** The dialog that is open, of those that several controls lead to. */
  dialog: Ref<"profile" | "paste" | undefined>;
  /** The card whose panel is open. */
  openId: Ref<string>;
  /** The card that the keys act on. */
  selected: Ref<Card | undefined>;
  /** The card whose "move to" menu is open. */
  menuId: Ref<string | undefined>;
  /** The card that is to take the focus as soon as it is drawn. */
  focusId: Ref<string | undefined>;
  open: (card: Card) => void;
  close: () => void;
  /** Selects a card and focuses it. An open panel follows. */
  goTo: (card?: Card) => void;
  /** Moves a card, and goes on to the next one. A picked card takes all the picked along. */
  triage: (card: Card, col: string, spam?: boolean) => void;
}

const key: InjectionKey<Board> = Symbol("board");

/** Makes the state that the board's columns, cards and panel share. */
export function provideBoard(columns: Ref<Column[]>): Board {
  const url = useUrlState();
  const openId = url.param("card");
  const selected = shallowRef<Card>();
  const focusId = ref<string>();
  const lists = new Map<string, ColumnList>();
  const moves = useMoves((id) => columns.value.find((column) => column.id === id)?.name ?? id, goTo);
  const search = url.param("q");
  const filters = filtersIn(url);
  const narrowed = computed(() => Object.keys(filters.value).length > 0);
  const owner = `${session.me?.tenantId} ${session.me?.login}`;
  // The URL's order wins, and otherwise it is the one last chosen.
  const [urlSort, usualSort] = [url.param("sort"), useStored<string>(localStorage, `sort ${owner}`, "date")];
  const sort = computed<Order>({
    get: () => orders.find((order) => order === (urlSort.value || usualSort.value)) ?? "date",
    set: (order) => (urlSort.value = usualSort.value = order),
  });
  const picking = usePicking(moves, filters, sort);

  // The keys must not act on a card that a search, or a move of many, has taken off the screen.
  const deselect = (): unknown => openId.value || (selected.value = undefined);
  watch([filters, sort], deselect);
  watch(picking.picking, (on) => on || deselect());

  function goTo(card?: Card): void {
    selected.value = card;
    focusId.value = card?.id;
    if (openId.value) openId.value = card?.id ?? "";
  }

  function open(card: Card): void {
    selected.value = card;
    url.set({ card: card.id }, openId.value ? "replace" : "push");
  }

  function close(): void {
    openId.value = "";
    focusId.value = selected.value?.id;
  }

  function triage(card: Card, col: string, spam = false): void {
    if (picking.picked.has(card.id)) return void picking.movePicked(col, spam);
    const from = moves.columnOf(card);
    const list = lists.get(from);
    if (from !== col && card.id === selected.value?.id) goTo(list?.neighbour(card.id, 1) ?? list?.neighbour(card.id, -1));
    moves.move(card, col, spam);
  }

  const board: Board = {
    ...moves,
    ...picking,
    ...{ columns, lists, search, filters, narrowed, sort, openId, selected, focusId, open, close, goTo, triage },
    folded: useStored(localStorage, `folded ${owner}`, ["archive", "trash"]),
    drafts: useStored(sessionStorage, `comments ${owner}`, {}),
    menuId: ref(),
    dialog: ref(),
  };
  provide(key, board);
  return board;
}

export function useBoard(): Board {
  return inject(key) as Board;
}
