<script setup lang="ts">
import { useQueries } from "@tanstack/vue-query";
import { computed, watch } from "vue";
import { api, unwrap } from "@/api/client";
import { formatNumber } from "@/i18n/format";
import { useBoard } from "./board";
import { asQuery } from "./filters";
import { t } from "./messages";
import UnseenCount from "./UnseenCount.vue";

const { current } = defineProps<{ current: string }>();
const emit = defineEmits<{ choose: [id: string] }>();
const { columns, filters, narrowed } = useBoard();

// Only one column is on the screen, so the tabs say what a search has found in the others.
const hits = useQueries({
  queries: computed(() =>
    columns.value.map(({ id }) => {
      const query = { ...asQuery(filters.value), col: id, limit: 1 };
      return {
        queryKey: ["cards", "count", query],
        queryFn: () => unwrap(api.GET("/api/leads", { params: { query } })),
        enabled: narrowed.value,
        gcTime: 0,
      };
    }),
  ),
});
const counts = computed(() => columns.value.map(({ count }, i) => (narrowed.value ? hits.value[i]?.data?.total : count)));

let led: object | undefined;
watch(counts, (all) => {
  if (!narrowed.value || led === filters.value || all.includes(undefined)) return;
  led = filters.value;
  const found = columns.value.filter((_, i) => all[i]).map(({ id }) => id);
  if (found[0] && !found.includes(current)) emit("choose", found[0]);
});
watch(
  () => current,
  () => document.querySelector(".tabs [aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
  { flush: "post" },
);
</script>

<template>
  <div class="row tabs" role="group" :aria-label="t('columns')">
    <button v-for="(column, i) in columns" :key="column.id" :aria-pressed="column.id === current" @click="$emit('choose', column.id)">
      {{ column.name }} <span class="numeric muted">{{ counts[i] === undefined ? "…" : formatNumber(counts[i]) }}</span>
      <UnseenCount v-if="!narrowed" :column />
    </button>
  </div>
</template>

<style scoped>
.tabs {
  flex: none;
  gap: 4px;
  padding: 8px var(--gutter);
  overflow-x: auto;
  border-bottom: 1px solid var(--line);
  scrollbar-width: none;
}
button {
  flex: none;
  padding: 6px 12px;
  border-radius: 16px;
  font-weight: 500;
}
.badge {
  margin-left: 6px;
}
button[aria-pressed="true"] {
  background: var(--accent-soft);
  color: var(--accent);
}
</style>
