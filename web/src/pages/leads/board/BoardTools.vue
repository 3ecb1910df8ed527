<script setup lang="ts">
import { ArrowDownWideNarrow, Ban, Bell, Check, EyeOff, FolderInput, Funnel, FunnelX, SquareCheck, Target, Undo2, X } from "@lucide/vue";
import { computed, defineAsyncComponent, ref } from "vue";
import { canWrite } from "@/api/session";
import { useSettings } from "@/api/settings";
import { t as common } from "@/i18n/common";
import { dropDoubleTap } from "@/lib/taps";
import { useUrlState } from "@/lib/url";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import IfWritable from "@/ui/IfWritable.vue";
import type { MenuItem } from "@/ui/menu";
import { type Order, orders, useBoard } from "./board";
import { noFilters } from "./filters";
import { t } from "./messages";

const BoardFilters = defineAsyncComponent(() => import("./BoardFilters.vue"));

/** `due` counts the reminders that have come. */
defineProps<{ due: number }>();
const { columns, filters, narrowed, sort, dialog, picking, picked, movePicked, canUndo, undo } = useBoard();
const url = useUrlState();
const { data: settings } = useSettings();

const orderLabels = { date: "byDate", pay: "byPay", fit: "byFit" } as const;

function orderBy(order: Order): void {
  sort.value = order;
  if (order === "fit" && settings.value?.profile === "" && canWrite.value) dialog.value = "profile";
}

const orderItems = computed<MenuItem[][]>(() => [
  orders.map((order) => ({ label: t(orderLabels[order]), checked: sort.value === order, looks: true, run: () => orderBy(order) })),
  [{ label: t("editProfile"), icon: Target, run: () => (dialog.value = "profile") }],
]);
const targets = computed<MenuItem[]>(() =>
  columns.value.map(({ id, name, icon, color }) => ({ label: name, icon, color, run: () => movePicked(id) })),
);

const inForm = computed<number>(() => Object.keys(filters.value).filter((name) => !["q", "unseen", "due"].includes(name)).length);
const filtering = ref(inForm.value > 0);
const toggle = (name: "unseen" | "due"): void => url.set({ [name]: filters.value[name] ? "" : "true" });
</script>

<template>
  <div v-if="picking" class="row tools picking" role="group" :aria-label="t('picked', picked.size)">
    <strong class="numeric" role="status">{{ t("picked", picked.size) }}</strong>
    <template v-if="picked.size">
      <AppButton variant="primary" :icon="Check" compact @click="movePicked('taken')">{{ t("take") }}</AppButton>
      <AppButton :icon="X" compact @click="movePicked('trash')">{{ t("notForMe") }}</AppButton>
      <AppButton :icon="Ban" compact @click="movePicked('trash', true)">{{ t("spam") }}</AppButton>
      <ActionMenu :groups="[targets]"
        ><AppButton :icon="FolderInput" compact>{{ t("moveTo") }}</AppButton></ActionMenu
      >
    </template>
    <AppButton class="push" variant="ghost" @click="picking = false">{{ common("cancel") }}</AppButton>
  </div>
  <div v-else class="row tools">
    <ActionMenu :groups="orderItems"
      ><AppButton variant="ghost" :icon="ArrowDownWideNarrow" compact>{{ t(orderLabels[sort]) }}</AppButton></ActionMenu
    >
    <AppButton variant="ghost" :class="{ on: inForm }" :icon="Funnel" compact :aria-expanded="filtering" @click="filtering = !filtering">{{
      inForm ? `${t("filters")}: ${inForm}` : t("filters")
    }}</AppButton>
    <AppButton variant="ghost" :icon="EyeOff" compact :aria-pressed="!!filters.unseen" @click="toggle('unseen')">{{
      t("unseenOnly")
    }}</AppButton>
    <AppButton v-if="narrowed" variant="ghost" :icon="FunnelX" compact @click="url.set(noFilters)">{{ t("resetFilters") }}</AppButton>
    <AppButton v-if="due || filters.due" class="due" :icon="Bell" :aria-pressed="!!filters.due" @click="toggle('due')">{{
      t("due", due)
    }}</AppButton>
    <IfWritable>
      <span class="push" @click.capture="dropDoubleTap">
        <AppButton variant="ghost" :icon="Undo2" :label="t('undoLast')" :disabled="!canUndo" @click="undo" />
      </span>
      <AppButton variant="ghost" :icon="SquareCheck" compact @click="picking = true">{{ t("pick") }}</AppButton>
    </IfWritable>
  </div>
  <BoardFilters v-if="filtering" />
</template>

<style scoped>
.tools {
  flex: none;
  gap: 4px;
  padding: 6px 12px;
  overflow-x: auto;
  border-bottom: 1px solid var(--line);
  scrollbar-width: none;
}
.tools > span {
  display: flex;
}
.picking {
  gap: 8px;
  background: var(--accent-soft);
}
.tools .due {
  background: var(--warn-soft);
  color: var(--warn);
}
.tools :is(.on, [aria-pressed="true"]) {
  background: var(--accent-soft);
  color: var(--accent);
}
</style>
