<script setup lang="ts">
import { Rss, Zap } from "@lucide/vue";
import { computed, useTemplateRef } from "vue";
import { ApiError } from "@/api/client";
import { t as common } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import { useBoard } from "./board";
import CardTile from "./CardTile.vue";
import ColumnMenu from "./ColumnMenu.vue";
import type { Column } from "./columns";
import ColumnSign from "./ColumnSign.vue";
import { useCardDrop } from "./dragging";
import { t } from "./messages";
import UnseenCount from "./UnseenCount.vue";
import { rowHeight, useCardWindow } from "./window";

const { column } = defineProps<{ column: Column }>();
defineEmits<{ edit: []; collapse: [] }>();

const board = useBoard();
const { columns, narrowed, selected, dialog } = board;
const { total, rows, error, onScroll } = useCardWindow(board, column.id, useTemplateRef<HTMLElement>("scroller"));
const over = useCardDrop(useTemplateRef<HTMLElement>("root"), board, column.id);

// The cards of the last filter must not pass for those of one that the server refuses.
const refused = computed<boolean>(() => error.value instanceof ApiError && error.value.status === 400);
const isNewcomer = computed<boolean>(() => column.id === "inbox" && columns.value.every(({ count }) => count === 0));
// Tab stops at one card a column, and the arrows go on from there.
const tabStop = computed<string | undefined>(
  () => (rows.value.find(({ card }) => card.id === selected.value?.id) ?? rows.value[0])?.card.id,
);
</script>

<template>
  <section ref="root" class="column" :class="{ over }" :aria-label="column.name">
    <header class="row">
      <ColumnSign :column />
      <h2 class="truncate">{{ column.name }}</h2>
      <span class="muted numeric">{{ formatNumber(total ?? column.count) }}</span>
      <UnseenCount v-if="!narrowed" :column />
      <span v-if="column.board?.suggested" class="badge info">{{ t("suggested") }}</span>
      <span v-if="column.board?.autoFile" class="row muted auto" :title="t('autoFileHint')"><Zap /></span>
      <span class="push" />
      <ColumnMenu :column @edit="$emit('edit')" @collapse="$emit('collapse')" />
    </header>
    <div ref="scroller" class="scroller" @scroll.passive="onScroll">
      <LoadState v-if="total === undefined || refused" :error />
      <ul v-else-if="total > 0" :style="{ height: `${total * rowHeight}px` }">
        <CardTile
          v-for="{ card, index } in rows"
          :key="card.id"
          :card
          :index
          :tabbable="card.id === tabStop"
          :aria-posinset="index + 1"
          :aria-setsize="total"
        />
      </ul>
      <EmptyState v-else-if="isNewcomer" :icon="Rss" :title="t('noCards')" :text="t('noCardsText')">
        <IfWritable>
          <AppButton variant="primary" @click="$router.push('/sources')">{{ t("addSources") }}</AppButton>
          <AppButton @click="dialog = 'paste'">{{ t("tryPost") }}</AppButton>
        </IfWritable>
      </EmptyState>
      <p v-else class="muted empty">{{ narrowed ? common("nothingFound") : column.emptyText }}</p>
    </div>
  </section>
</template>

<style scoped>
.column {
  display: flex;
  flex: 1 0 268px;
  flex-direction: column;
  min-width: 0;
  max-width: 420px;
  border-radius: var(--radius-large);
  background: var(--sunken);
}
.over {
  background: var(--accent-soft);
  box-shadow: inset 0 0 0 1px var(--accent);
}
header {
  flex: none;
  height: 42px;
  padding: 0 6px 0 12px;
}
.auto svg.lucide {
  width: 13px;
  height: 13px;
}
.scroller {
  flex: 1;
  padding: 2px 8px 0;
  overflow: hidden auto;
  overflow-anchor: none;
  scroll-padding: 8px;
}
ul {
  position: relative;
}
.empty {
  padding: 22px 16px;
  border: 1px dashed var(--line-strong);
  border-radius: 8px;
  text-align: center;
}

@media (width < 760px) {
  .column {
    max-width: none;
    border-radius: 0;
  }
  header {
    padding-left: var(--gutter);
  }
  .scroller {
    padding-inline: var(--gutter);
  }
}
</style>
