import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { computed, onMounted, onUnmounted, type Ref, ref, watch } from "vue";
import { api, unwrap } from "@/api/client";
import type { Board } from "./board";
import type { Card } from "./columns";
import { asQuery } from "./filters";

/** A card and the gap below it, in pixels. Every card is as tall, so a card's place follows from its index. */
export const rowHeight = 134;

const stride = 15;
const overscan = 2;

export interface CardWindow {
  /** Undefined until the first answer. */
  total: Ref<number | undefined>;
  rows: Ref<{ card: Card; index: number }[]>;
  error: Ref<Error | null>;
  onScroll: () => void;
}

/** Loads the cards around a column's scroll position and draws those in view, so that a column costs the same at any length. */
export function useCardWindow(board: Board, col: string, scroller: Readonly<Ref<HTMLElement | null>>): CardWindow {
  const first = ref(0);
  const inView = ref(8);
  const offset = computed<number>(() => Math.max(Math.floor(first.value / stride) - 1, 0) * stride);
  const limit = computed<number>(() => (2 + Math.ceil(inView.value / stride)) * stride);

  const { data, error } = useQuery({
    queryKey: ["cards", col, board.filters, board.sort, offset, limit],
    async queryFn({ signal }) {
      const query = { ...asQuery(board.filters.value), col, sort: board.sort.value, offset: offset.value, limit: limit.value };
      return { offset: query.offset, ...(await unwrap(api.GET("/api/leads", { signal, params: { query } }))) };
    },
    placeholderData: keepPreviousData,
    shallow: true,
    gcTime: 0,
  });

  const cards = computed<Card[]>(() => data.value?.items.filter((card) => board.columnOf(card) === col) ?? []);
  const start = computed<number>(() => data.value?.offset ?? 0);
  const total = computed(() => data.value && data.value.total - (data.value.items.length - cards.value.length));
  const rows = computed(() =>
    cards.value
      .map((card, i) => ({ card, index: start.value + i }))
      .filter(({ index }) => index >= first.value - overscan && index <= first.value + inView.value + overscan),
  );

  const indexIn = (list: Card[], id?: string): number => list.findIndex((card) => card.id === id);

  function onScroll(): void {
    first.value = Math.floor(Math.max(scroller.value?.scrollTop ?? 0, 0) / rowHeight);
  }

  function scrollTo(top: number): void {
    scroller.value?.scrollTo({ top });
    onScroll();
  }

  // Cards that arrive above must not push away what the user is reading.
  watch(
    [cards, start],
    ([now, nowStart], [was, wasStart]) => {
      const top = scroller.value?.scrollTop ?? 0;
      const at = indexIn(now, was[first.value - wasStart]?.id);
      if (top > 0 && at >= 0 && nowStart + at !== first.value) scrollTo(top + (nowStart + at - first.value) * rowHeight);
    },
    { flush: "post" },
  );

  watch([board.filters, board.sort], () => scrollTo(0));

  // A card that is loaded and not drawn cannot take the focus.
  watch(board.focusId, (id) => {
    const at = indexIn(cards.value, id);
    if (at >= 0 && !rows.value.some(({ card }) => card.id === id)) scrollTo((start.value + at) * rowHeight);
  });

  const resizer = new ResizeObserver(([entry]) => (inView.value = Math.max(Math.ceil((entry?.contentRect.height ?? 0) / rowHeight), 1)));
  onMounted(() => {
    if (scroller.value) resizer.observe(scroller.value);
    board.lists.set(col, {
      loaded: () => cards.value,
      neighbour(id, by) {
        const at = indexIn(cards.value, id);
        return cards.value[at < 0 ? first.value - start.value : at + by];
      },
    });
  });
  onUnmounted(() => {
    resizer.disconnect();
    board.lists.delete(col);
  });

  return { total, rows, error, onScroll };
}
