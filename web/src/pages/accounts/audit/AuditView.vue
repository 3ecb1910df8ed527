<script setup lang="ts">
import { Lock, ScrollText } from "@lucide/vue";
import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { computed } from "vue";
import { api, unwrap } from "@/api/client";
import { isAdmin } from "@/api/session";
import { t as common } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";
import { useUrlState } from "@/lib/url";
import EmptyState from "@/ui/EmptyState.vue";
import LoadState from "@/ui/LoadState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import PageSteps from "@/ui/PageSteps.vue";
import AuditRow from "./AuditRow.vue";
import { t } from "./messages";

const pageSize = 50;
const url = useUrlState();
const kind = url.param("kind", "", ["page"]);
const asked = url.param("page", "1");
const pageNumber = computed<number>(() => Math.max(Math.floor(Number(asked.value)) || 1, 1));
const offset = computed<number>(() => (pageNumber.value - 1) * pageSize);

const { data: page, error } = useQuery({
  queryKey: ["audit", kind, offset],
  queryFn: () => unwrap(api.GET("/api/audit", { params: { query: { action: kind.value, offset: offset.value, limit: pageSize } } })),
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
      <select v-model="kind" class="input kinds" :aria-label="t('kind')">
        <option value="">{{ t("everything") }}</option>
        <option v-for="each in ['queue', 'topic', 'schema', 'user', 'key'] as const" :key="each" :value="each">{{ t(each) }}</option>
      </select>
    </template>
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
.kinds {
  width: auto;
}
</style>
