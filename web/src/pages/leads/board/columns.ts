import { Archive, CircleCheck, Inbox, Trash2 } from "@lucide/vue";
import type { Component } from "vue";
import type { Schemas } from "@/api/client";
import { safeColor } from "@/lib/links";
import { t } from "./messages";

export type Card = Schemas["Card"];

/** One of the four fixed columns, which has an icon, or one of the user's boards, which has a colour. */
export interface Column {
  id: string;
  name: string;
  count: number;
  /** Only where new cards arrive. */
  unseen: number;
  emptyText: string;
  icon?: Component;
  color?: string;
  board?: Schemas["Board"];
}

const icons = { inbox: Inbox, taken: CircleCheck, archive: Archive, trash: Trash2 };

export function columnsOf({ items, counts, unseen }: Schemas["BoardList"]): Column[] {
  const fixed = (id: keyof typeof icons): Column => ({
    id,
    name: t(id),
    count: counts[id] ?? 0,
    unseen: id === "inbox" ? (unseen[id] ?? 0) : 0,
    emptyText: t(`${id}Empty`),
    icon: icons[id],
  });
  const boards = items.map((board) => ({
    id: board.id,
    name: board.name,
    count: counts[board.id] ?? 0,
    unseen: unseen[board.id] ?? 0,
    emptyText: t("boardEmpty"),
    color: safeColor(board.color),
    board,
  }));
  return [fixed("inbox"), ...boards, fixed("taken"), fixed("archive"), fixed("trash")];
}

export function titleOf(card: { title: string }): string {
  return card.title || t("untitled");
}

/** A title that fits a toast. */
export function brief(card: { title: string }): string {
  return titleOf(card).replace(/^(.{48}).+/su, "$1…");
}
