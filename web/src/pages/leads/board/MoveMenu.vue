<script setup lang="ts">
import { FolderInput, Trash2 } from "@lucide/vue";
import { computed } from "vue";
import { api, at, basedOn, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import type { MenuItem } from "@/ui/menu";
import { useBoard } from "./board";
import type { Card } from "./columns";
import { t } from "./messages";

const { card } = defineProps<{ card: Card }>();
const { columns, menuId, focusId, selected, columnOf, triage, goTo } = useBoard();

function setOpen(open: boolean): void {
  menuId.value = open ? card.id : undefined;
  if (!open) focusId.value = selected.value?.id; // a card's button may vanish with its menu
}

function remove(): void {
  const options = { ...at({ id: card.id }), ...basedOn({ col: columnOf(card) }) };
  const run = (): Promise<void> => unwrap(api.DELETE("/api/leads/{id}", options)).then(() => goTo());
  confirm({ title: t("deleteCardTitle"), text: t("deleteCardText"), label: common("delete"), run });
}

const groups = computed<MenuItem[][]>(() => [
  columns.value.map(({ id, name, icon, color }) => ({
    label: name,
    icon,
    color,
    checked: id === columnOf(card),
    run: () => (setOpen(false), triage(card, id)),
  })),
  [{ label: t("deleteCard"), icon: Trash2, danger: true, run: remove }],
]);
</script>

<template>
  <ActionMenu :groups :open="menuId === card.id" @update:open="setOpen"
    ><AppButton variant="ghost" :icon="FolderInput" :label="t('moveTo')"
  /></ActionMenu>
</template>
