<script setup lang="ts">
import { ScanSearch } from "@lucide/vue";
import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { computed, watchEffect } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { formatNumber } from "@/i18n/format";
import { useDebounced } from "@/lib/debounce";
import EmptyState from "@/ui/EmptyState.vue";
import LoadState from "@/ui/LoadState.vue";
import { titleOf } from "./columns";
import { labelOf } from "./facts";
import { t } from "./messages";

const { boardId, rules } = defineProps<{ boardId?: string; rules: Schemas["BoardRules"] }>();
const emit = defineEmits<{ takes: [takes: { count: number; complete: boolean }] }>();
const settled = useDebounced(() => rules);
const hasRules = computed<boolean>(() =>
  Object.values(settled.value)
    .flat()
    .some((rule) => rule && rule !== "both"),
);

const { data: trial, error } = useQuery({
  queryKey: ["rulesTrial", boardId, settled],
  queryFn: ({ signal }) => unwrap(api.POST("/api/boards/dry-run", { signal, body: { id: boardId, rules: settled.value } })),
  enabled: hasRules,
  placeholderData: keepPreviousData,
  gcTime: 0,
});
watchEffect(() => emit("takes", { count: (hasRules.value && trial.value?.takes) || 0, complete: trial.value?.complete ?? true }));
</script>

<template>
  <section class="panel preview" :aria-label="t('preview')">
    <EmptyState v-if="!hasRules" :icon="ScanSearch" :title="t('preview')" :text="t('previewHint')" />
    <LoadState v-else-if="!trial" :error />
    <template v-else>
      <div class="row wrap head" role="status">
        <strong>{{ t("matches", trial.matches.total) }}</strong>
        <span v-if="boardId && trial.gained.total" class="badge good">{{ t("gained", { n: formatNumber(trial.gained.total) }) }}</span>
        <span v-if="trial.lost.total" class="badge warn">{{ t("lost", { n: formatNumber(trial.lost.total) }) }}</span>
        <span v-if="!trial.complete" class="muted small">{{ t("newestOnly", { count: formatNumber(trial.checked) }) }}</span>
      </div>
      <ul v-if="trial.matches.total" class="divided" tabindex="0" :aria-label="t('matches', trial.matches.total)">
        <li v-for="post in trial.matches.items" :key="post.id">
          <div class="truncate">{{ titleOf(post) }}</div>
          <div class="truncate muted small">{{ post.matchHits.map(labelOf).join(", ") }}</div>
        </li>
      </ul>
    </template>
  </section>
</template>

<style scoped>
.preview {
  display: flex;
  flex-direction: column;
  background: var(--sunken);
}
.head {
  padding: 10px 14px;
}
ul {
  flex: 1 1 220px;
  min-height: 0;
  overflow-y: auto;
  border-top: 1px solid var(--line);
  contain: size;
}
li {
  padding: 7px 14px;
}
</style>
