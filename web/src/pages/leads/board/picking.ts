import { reactive, type Ref, ref, watch } from "vue";
import { api, unwrap } from "@/api/client";
import { toast } from "@/ui/toast";
import type { Card } from "./columns";
import { asQuery, type Filters } from "./filters";
import { t } from "./messages";
import type { Moves } from "./moves";

/** As many as the server moves in one step. */
const mostPicked = 5000;
const pageSize = 500;

export interface Picking {
  /** While it is on, a click picks a card instead of opening it. */
  picking: Ref<boolean>;
  /** By id, the column in which each was picked. */
  picked: Map<string, string>;
  /** With `among`, the cards from the last one that was picked to this one are picked too. */
  pick: (card: Card, among?: Card[]) => void;
  pickColumn: (col: string) => Promise<void>;
  movePicked: (col: string, spam?: boolean) => Promise<void>;
}

export function usePicking(moves: Moves, filters: Ref<Filters>, sort: Ref<"date" | "pay" | "fit">): Picking {
  const picking = ref(false);
  const picked = reactive(new Map<string, string>());
  let lastId: string | undefined;
  let moving = false;

  // Nothing may stay picked that is not on the screen to be seen.
  watch([picking, filters], ([on, now], [, was]) => (!on || now !== was) && picked.clear());

  function add(cards: Card[]): void {
    picking.value = true;
    for (const card of cards) if (picked.size < mostPicked) picked.set(card.id, moves.columnOf(card));
  }

  function pick(card: Card, among: Card[] = []): void {
    const [from = -1, to = -1] = [lastId, card.id].map((wanted) => among.findIndex(({ id }) => id === wanted)).sort((a, b) => a - b);
    if (from >= 0 && picked.size > 0) add(among.slice(from, to + 1));
    else if (!picked.delete(card.id)) add([card]);
    lastId = card.id;
  }

  async function pickColumn(col: string): Promise<void> {
    const asked = filters.value;
    const cards: Card[] = [];
    for (let more = true; more && cards.length <= mostPicked;) {
      const query = { ...asQuery(asked), col, sort: sort.value, offset: cards.length, limit: pageSize };
      const { items } = await unwrap(api.GET("/api/leads", { params: { query } }));
      cards.push(...items);
      more = items.length === pageSize;
    }
    if (asked !== filters.value) return;
    add(cards);
    if (cards.some(({ id }) => !picked.has(id))) toast(t("pickedFirst", mostPicked));
  }

  /** After a failure they stay picked, for another try. */
  async function movePicked(col: string, spam = false): Promise<void> {
    if (moving || picked.size === 0) return;
    moving = true;
    if (await moves.moveMany(Object.fromEntries(picked), col, spam)) picking.value = false;
    moving = false;
  }

  return { picking, picked, pick, pickColumn, movePicked };
}
