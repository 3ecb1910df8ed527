<script setup lang="ts">
import { Download, Eraser, ListFilter, SearchX } from "@lucide/vue";
import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { computed, ref, useTemplateRef, watch } from "vue";
import { attempt } from "@/api/action";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";
import { searchTerms } from "@/lib/highlight";
import { useUrlState, withQuery } from "@/lib/url";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import PageSteps from "@/ui/PageSteps.vue";
import SearchBox from "@/ui/SearchBox.vue";
import { t } from "./messages";
import RejectRow from "./RejectRow.vue";
import ReturnDialog from "./ReturnDialog.vue";

defineProps<{ stages: Schemas["FunnelStage"][]; rejected: number }>();
const pageSize = 25;

const url = useUrlState();
const q = url.param("q", "", ["page"]);
const stage = url.param("stage", "", ["page"]);
const channel = url.param("channel", "", ["page"]);
const pageParam = url.param("page", "1");
const pageNumber = computed<number>(() => Math.max(parseInt(pageParam.value) || 1, 1));
const filters = computed<Record<string, string>>(() => ({ q: q.value, stage: stage.value, channel: channel.value }));
const returning = ref<Schemas["Reject"]>();
const toolbar = useTemplateRef<HTMLElement>("toolbar");

const { data: channels } = useQuery({ queryKey: ["rejectChannels"], queryFn: () => unwrap(api.GET("/api/pipeline/rejected/channels")) });
const { data: page, error } = useQuery({
  queryKey: ["rejects", filters, pageNumber],
  queryFn: ({ signal }) =>
    unwrap(
      api.GET("/api/pipeline/rejected", {
        signal,
        params: { query: { ...filters.value, offset: (pageNumber.value - 1) * pageSize, limit: pageSize } },
      }),
    ),
  placeholderData: keepPreviousData,
});

// Deleting the last row of the last page leaves the URL past the end.
watch(page, (shown) => shown?.items.length === 0 && shown.offset > 0 && turnTo(Math.max(Math.ceil(shown.total / pageSize), 1)));

function turnTo(number: number): void {
  pageParam.value = String(number);
  toolbar.value?.scrollIntoView({ block: "nearest" });
}

// Rejects that come while the question is on the screen stay.
async function clear(): Promise<void> {
  const { items, total } = await unwrap(api.GET("/api/pipeline/rejected", { params: { query: { limit: 1 } } }));
  const query = { upTo: items[0]?.rejectedAt ?? 1 };
  confirm({
    title: t("clearTitle"),
    text: t("clearText", total),
    label: t("clear"),
    run: () => unwrap(api.POST("/api/pipeline/rejected/clear", { params: { query } })),
  });
}
</script>

<template>
  <div ref="toolbar" class="row wrap toolbar">
    <SearchBox v-model="q" class="search" :label="t('search')" />
    <select v-model="stage" class="input" :aria-label="t('stage')">
      <option value="">{{ t("anyStage") }}</option>
      <option v-for="item in stages" :key="item.stage" :value="item.stage">{{ item.stageLabel }}</option>
    </select>
    <select v-model="channel" class="input" :aria-label="t('channel')">
      <option value="">{{ t("anyChannel") }}</option>
      <option v-for="item in channels?.items" :key="item.dialogId" :value="item.dialogId">
        {{ item.ch.name || item.dialogId }} ({{ item.count }})
      </option>
    </select>
    <AppButton class="push" :icon="Download" compact :download="withQuery('/api/pipeline/rejected/export.csv', filters)">{{
      common("exportCsv")
    }}</AppButton>
    <IfWritable>
      <AppButton :icon="Eraser" compact :disabled="rejected === 0" @click="attempt(clear())">{{ t("clear") }}</AppButton>
    </IfWritable>
  </div>

  <LoadState v-if="!page" :error />
  <template v-else-if="page.items.length">
    <div class="panel divided">
      <RejectRow v-for="reject in page.items" :key="reject.id" :reject :searched="searchTerms(q)" @return="returning = reject" />
    </div>
    <PageSteps
      :has-previous="pageNumber > 1"
      :has-next="page.offset + pageSize < page.total"
      @previous="turnTo(pageNumber - 1)"
      @next="turnTo(pageNumber + 1)"
    >
      {{
        common("range", {
          from: formatNumber(page.offset + 1),
          to: formatNumber(page.offset + page.items.length),
          total: formatNumber(page.total),
        })
      }}
    </PageSteps>
  </template>
  <EmptyState v-else-if="q || stage || channel" :icon="SearchX" :title="common('nothingFound')">
    <AppButton @click="url.set({ q: '', stage: '', channel: '', page: '' })">{{ t("resetFilters") }}</AppButton>
  </EmptyState>
  <EmptyState v-else :icon="ListFilter" :title="t('noRejects')" :text="t('noRejectsText')" />
  <ReturnDialog v-if="returning" :reject="returning" @close="returning = undefined" />
</template>

<style scoped>
select {
  flex: 0 1 170px;
}

@media (width < 760px) {
  .toolbar .search {
    flex: 1 0 100%;
  }
  select {
    flex: 1 1 0;
  }
  select + select {
    flex-grow: 1.2;
  }
}
</style>
