<script setup lang="ts">
import { Rss } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { api, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { isAdmin } from "@/api/session";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import PageSection from "@/ui/PageSection.vue";
import AccountPanel from "./account/AccountPanel.vue";
import AddPanel from "./AddPanel.vue";
import SuggestionList from "./discovery/SuggestionList.vue";
import ImportList from "./ImportList.vue";
import ImportPanel from "./ImportPanel.vue";
import { t } from "./messages";
import SourceTable from "./SourceTable.vue";

const { data: sources, error } = useQuery({
  queryKey: ["sources"],
  queryFn: () => unwrap(api.GET("/api/sources")),
  refetchInterval: liveMs,
});
</script>

<template>
  <PageFrame :title="t('title')">
    <IfWritable>
      <div class="ways">
        <AddPanel />
        <ImportPanel />
      </div>
    </IfWritable>
    <AccountPanel v-if="isAdmin" />
    <PageSection :title="t('yours')">
      <LoadState v-if="!sources" :error />
      <SourceTable v-else-if="sources.items.length" :sources="sources.items" />
      <EmptyState v-else class="panel" :icon="Rss" :title="t('none')" :text="t('noneText')" />
    </PageSection>
    <SuggestionList />
    <ImportList />
  </PageFrame>
</template>

<style scoped>
.ways {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr));
  gap: 14px;
}
</style>
