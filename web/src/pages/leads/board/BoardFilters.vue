<script setup lang="ts">
import { useQuery } from "@tanstack/vue-query";
import { computed, reactive, useId, watch } from "vue";
import { useAssignees } from "@/api/boards";
import { api, unwrap } from "@/api/client";
import { useSettings } from "@/api/settings";
import { useDebounced } from "@/lib/debounce";
import { useUrlState } from "@/lib/url";
import { useBoard } from "./board";
import type { Card } from "./columns";
import { workFormats } from "./facts";
import { t } from "./messages";

const { filters } = useBoard();
const url = useUrlState();
const id = useId();
const { data: settings } = useSettings();
const { data: logins } = useAssignees();
const { data: newest } = useQuery({
  queryKey: ["newestCards"],
  queryFn: () => unwrap(api.GET("/api/leads", { params: { query: { limit: 200 } } })),
  staleTime: 60_000,
});

const inUrl = computed(() => {
  const { channel = "", location = "", stack = "", minPay = "", workFormat = "", assignee = "" } = filters.value;
  return { channel, location, stack, minPay, workFormat, assignee };
});
const typed = reactive({ ...inUrl.value });
const settled = useDebounced(() => Object.fromEntries(Object.entries(typed).map(([name, value]) => [name, String(value)])), 300);
watch(settled, (values) => url.set(values));
// Only a change from outside, such as a reset, may replace what is being typed.
watch(inUrl, (values) => JSON.stringify(values) !== JSON.stringify(settled.value) && Object.assign(typed, values));

const valuesOf = (pick: (card: Card) => (string | null)[]): string[] =>
  [...new Set(newest.value?.items.flatMap(pick))].filter((value) => !!value).sort() as string[];
const suggestions = computed(() => ({
  channel: valuesOf(({ ch, sourceDialogId }) => [ch.name || ch.handle || sourceDialogId]),
  location: valuesOf(({ location }) => [location]),
  stack: valuesOf(({ stack }) => stack),
}));
const labels = { channel: "channels", location: "location", stack: "stack" } as const;
const payLabel = computed<string>(() => t("payAMonth", { currency: settings.value?.targetCurrency ?? "" }));
</script>

<template>
  <div class="filters" role="group" :aria-label="t('filters')">
    <div v-for="(label, name) in labels" :key="name">
      <input v-model="typed[name]" class="input" :list="id + name" :placeholder="t(label)" :aria-label="t(label)" maxlength="200" />
      <datalist :id="id + name">
        <option v-for="value in suggestions[name]" :key="value" :value />
      </datalist>
    </div>
    <input v-model="typed.minPay" class="input" type="number" min="0" step="any" :placeholder="payLabel" :aria-label="payLabel" />
    <select v-model="typed.workFormat" class="input" :aria-label="t('workFormats')">
      <option value="">{{ t("anyFormat") }}</option>
      <option v-for="format in workFormats" :key="format" :value="format">{{ t(format) }}</option>
    </select>
    <select v-model="typed.assignee" class="input" :aria-label="t('assignee')">
      <option value="">{{ t("anyAssignee") }}</option>
      <option v-for="login in new Set([...(logins?.items ?? []), inUrl.assignee].filter(Boolean))" :key="login">{{ login }}</option>
    </select>
  </div>
</template>

<style scoped>
.filters {
  display: grid;
  flex: none;
  grid-template-columns: repeat(auto-fill, minmax(160px, 1fr));
  gap: 8px;
  padding: 8px 12px;
  border-bottom: 1px solid var(--line);
}
</style>
