<script setup lang="ts">
import { Download, Lock, ScrollText } from "@lucide/vue";
import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { computed } from "vue";
import { api, linkTo, unwrap } from "@/api/client";
import { isAdmin } from "@/api/session";
import { t as common } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";
import { useUrlState, withQuery } from "@/lib/url";
import AppButton from "@/ui/AppButton.vue";
import EmptyState from "@/ui/EmptyState.vue";
import FormField from "@/ui/FormField.vue";
import LoadState from "@/ui/LoadState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import PageSteps from "@/ui/PageSteps.vue";
import AuditRow from "./AuditRow.vue";
import { actions, inWords, loggedActor, t } from "./messages";

const pageSize = 50;
const url = useUrlState();
const kind = url.param("kind", "", ["page"]);
const actor = url.param("actor", "", ["page"]);
const target = url.param("target", "", ["page"]);
const from = url.param("from", "", ["page"]);
const to = url.param("to", "", ["page"]);
const asked = url.param("page", "1");
const pageNumber = computed<number>(() => Math.max(Math.floor(Number(asked.value)) || 1, 1));
const offset = computed<number>(() => (pageNumber.value - 1) * pageSize);

const kinds = ["queue", "topic", "schema", "user", "key", "telegram", "tenant"] as const;
const minuteMs = 60_000;

// The times are the reader's own, and the last minute counts whole.
const filter = computed(() => ({
  action: kind.value,
  actor: loggedActor(actor.value),
  target: target.value,
  from: Math.max(Date.parse(from.value), 0) || undefined,
  to: Math.max(Date.parse(to.value) + minuteMs, 1) || undefined,
}));
const exportLink = computed<string>(() =>
  linkTo(
    withQuery(
      "/api/audit/export.csv",
      Object.fromEntries(Object.entries(filter.value).map(([name, value]) => [name, String(value ?? "")])),
    ),
  ),
);

const { data: page, error } = useQuery({
  queryKey: ["audit", filter, offset],
  queryFn: () => unwrap(api.GET("/api/audit", { params: { query: { ...filter.value, offset: offset.value, limit: pageSize } } })),
  placeholderData: keepPreviousData,
  enabled: isAdmin,
});

function turn(by: number): void {
  url.set({ page: String(pageNumber.value + by) }, "push");
}
</script>

<template>
  <PageFrame :title="t('title')">
    <template v-if="isAdmin" #actions>
      <AppButton :icon="Download" compact :download="exportLink">{{ common("exportCsv") }}</AppButton>
    </template>
    <div v-if="isAdmin" class="filters">
      <FormField v-slot="field" :label="t('kind')">
        <select v-model="kind" v-bind="field" class="input">
          <option value="">{{ t("everything") }}</option>
          <optgroup v-for="each in kinds" :key="each" :label="t(each)">
            <option :value="each">{{ t(each) }}</option>
            <option v-for="action in actions.filter((name) => name.startsWith(each))" :key="action" :value="action">
              {{ inWords(action) }}
            </option>
          </optgroup>
        </select>
      </FormField>
      <FormField v-slot="field" :label="t('actor')"
        ><input v-model.lazy.trim="actor" v-bind="field" class="input" maxlength="300"
      /></FormField>
      <FormField v-slot="field" :label="t('target')"
        ><input v-model.lazy.trim="target" v-bind="field" class="input" maxlength="300"
      /></FormField>
      <FormField v-slot="field" :label="t('from')"
        ><input v-model.lazy="from" v-bind="field" class="input" type="datetime-local" max="9999-01-01T00:00"
      /></FormField>
      <FormField v-slot="field" :label="t('to')"
        ><input v-model.lazy="to" v-bind="field" class="input" type="datetime-local" max="9999-01-01T00:00"
      /></FormField>
    </div>
    <EmptyState v-if="!isAdmin" :icon="Lock" :title="common('adminOnly')" :text="common('adminOnlyText')" />
    <LoadState v-else-if="!page" :error />
    <EmptyState v-else-if="page.items.length === 0" :icon="ScrollText" :title="t('none')" />
    <div v-else class="stack">
      <div class="panel divided"><AuditRow v-for="entry in page.items" :key="entry.seq" :entry /></div>
      <PageSteps :has-previous="offset > 0" :has-next="offset + pageSize < page.total" @previous="turn(-1)" @next="turn(1)">
        {{
          common("range", { from: formatNumber(offset + 1), to: formatNumber(offset + page.items.length), total: formatNumber(page.total) })
        }}
      </PageSteps>
      <p class="muted small">{{ t("chain") }}</p>
    </div>
  </PageFrame>
</template>

<style scoped>
.filters {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
  gap: 12px;
  margin-bottom: 16px;
}
@media (width < 760px) {
  .filters {
    grid-template-columns: 1fr 1fr;
  }
  .filters > :has(select, [type="datetime-local"]) {
    grid-column: span 2;
  }
}
</style>
