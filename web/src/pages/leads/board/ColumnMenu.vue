<script setup lang="ts">
import {
  ArrowLeft,
  ArrowRight,
  Check,
  ChevronsRightLeft,
  Download,
  Eraser,
  Eye,
  ListChecks,
  RefreshCw,
  SlidersHorizontal,
  Trash2,
} from "@lucide/vue";
import { computed } from "vue";
import { attempt } from "@/api/action";
import { api, at, basedOn, linkTo, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { isPhone } from "@/lib/media";
import { withQuery } from "@/lib/url";
import ActionMenu from "@/ui/ActionMenu.vue";
import { confirm } from "@/ui/confirm";
import type { MenuItem } from "@/ui/menu";
import { toast } from "@/ui/toast";
import { useBoard } from "./board";
import type { Column } from "./columns";
import { t } from "./messages";

const { column } = defineProps<{ column: Column }>();
const emit = defineEmits<{ edit: []; collapse: [] }>();
const { columns, filters, narrowed, pickColumn, refile } = useBoard();

const boardIds = computed<string[]>(() => columns.value.filter(({ board }) => board).map(({ id }) => id));

function change(id: string, body: Schemas["BoardChange"]): Promise<unknown> {
  return unwrap(api.PATCH("/api/boards/{id}", { ...at({ id }), body }));
}

// Positions may repeat or have gaps, so all are numbered anew.
function shiftTo(place: number): void {
  const order = boardIds.value.filter((id) => id !== column.id).toSpliced(place, 0, column.id);
  void attempt(Promise.all(order.map((id, position) => change(id, { position }))));
}

// Both ask about the column as it is at this moment. Cards that come to it later are not deleted.
async function clear(): Promise<void> {
  const { counts, asOf } = await unwrap(api.GET("/api/boards"));
  const count = counts[column.id] ?? 0;
  async function run(): Promise<void> {
    const { cleared } = await unwrap(api.POST("/api/leads/clear-col", { body: { col: column.id, count, asOf } }));
    toast(t("cleared", cleared));
  }
  const text = t("clearText", count) + (narrowed.value ? ` ${t("clearIgnoresFilters")}` : "");
  confirm({ title: t("clearTitle", { name: column.name }), text, label: common("delete"), run });
}

async function remove(): Promise<void> {
  const alerts = (await unwrap(api.GET("/api/boards"))).alerts[column.id] ?? 0;
  const options = { ...at({ id: column.id }), ...basedOn({ name: column.name, alerts }) };
  const run = (): Promise<unknown> => unwrap(api.DELETE("/api/boards/{id}", options));
  const text = t("deleteBoardText") + (alerts ? ` ${t("deletesAlerts", alerts)}` : "");
  confirm({ title: t("deleteBoardTitle", { name: column.name }), text, label: common("delete"), run });
}

const markSeen = (): Promise<unknown> => unwrap(api.POST("/api/leads/mark-seen", { body: { col: column.id } }));
const reclassify = (): Promise<Schemas["Moved"]> => unwrap(api.POST("/api/leads/reclassify", { body: { col: column.id } }));

const groups = computed<MenuItem[][]>(() => {
  const place = boardIds.value.indexOf(column.id);
  const only = (shown: unknown, item: MenuItem): MenuItem[] => (shown ? [item] : []);
  return [
    [
      ...only(column.count, { label: t("pickAll"), icon: ListChecks, run: () => attempt(pickColumn(column.id)) }),
      ...only(column.unseen && !narrowed.value, { label: t("markSeen"), icon: Eye, run: () => attempt(markSeen()) }),
      ...only(column.count && (column.board || column.id === "inbox") && !narrowed.value, {
        label: t("reclassify"),
        icon: RefreshCw,
        run: () => refile(reclassify),
      }),
    ],
    [
      ...only(column.board?.suggested, { label: t("accept"), icon: Check, run: () => attempt(change(column.id, { suggested: false })) }),
      ...only(column.board, { label: t("editBoard"), icon: SlidersHorizontal, run: () => emit("edit") }),
      ...only(place > 0, { label: t("moveLeft"), icon: ArrowLeft, run: () => shiftTo(place - 1) }),
      ...only(column.board && place < boardIds.value.length - 1, {
        label: t("moveRight"),
        icon: ArrowRight,
        run: () => shiftTo(place + 1),
      }),
      ...only(!isPhone.value && !narrowed.value, {
        label: t("collapse"),
        icon: ChevronsRightLeft,
        looks: true,
        run: () => emit("collapse"),
      }),
      {
        label: common("exportCsv"),
        icon: Download,
        looks: true,
        run: () => location.assign(linkTo(withQuery("/api/leads/export.csv", { ...filters.value, col: column.id }))),
      },
    ],
    [
      ...only(column.count, { label: t("clear"), icon: Eraser, danger: true, run: () => attempt(clear()) }),
      ...only(column.board, { label: t("deleteBoard"), icon: Trash2, danger: true, run: () => attempt(remove()) }),
    ],
  ];
});
</script>

<template>
  <ActionMenu :label="t('columnActions', { name: column.name })" :groups />
</template>
