<script setup lang="ts">
import { Plus, SearchX, Split } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { api, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";
import { useUrlState } from "@/lib/url";
import { t as queues } from "@/pages/messaging/queues/messages";
import AppButton from "@/ui/AppButton.vue";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import SearchBox from "@/ui/SearchBox.vue";
import { t } from "./messages";
import TopicDialog from "./TopicDialog.vue";
import { pathOfTopic, type Topic } from "./topics";

const filter = useUrlState().param("q");
const creating = ref(false);
const { data: topics, error } = useQuery({ queryKey: ["topics"], queryFn: async () => (await unwrap(api.GET("/api/topics"))).items });

const shown = computed<Topic[]>(
  () => topics.value?.filter(({ name }) => name.toLowerCase().includes(filter.value.trim().toLowerCase())) ?? [],
);
</script>

<template>
  <PageFrame :title="t('title')">
    <template #actions>
      <SearchBox v-model="filter" :label="queues('filter')" />
      <IfWritable>
        <AppButton variant="primary" :icon="Plus" compact @click="creating = true">{{ t("newTopic") }}</AppButton>
      </IfWritable>
    </template>
    <LoadState v-if="!topics" :error />
    <EmptyState v-else-if="topics.length === 0" :icon="Split" :title="t('none')" :text="t('noneText')" />
    <EmptyState v-else-if="shown.length === 0" :icon="SearchX" :title="common('nothingFound')" />
    <div v-else class="panel">
      <table class="table">
        <thead>
          <tr>
            <th>{{ common("name") }}</th>
            <th>{{ queues("region") }}</th>
            <th class="numeric">{{ t("subscriptions") }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="topic in shown" :key="topic.arn">
            <td class="verbatim">
              <RouterLink :to="pathOfTopic(topic)">{{ topic.name }}</RouterLink>
            </td>
            <td class="muted">{{ topic.region }}</td>
            <td class="numeric">{{ formatNumber(topic.subscriptions) }}</td>
          </tr>
        </tbody>
      </table>
    </div>
    <TopicDialog v-if="creating" @close="creating = false" />
  </PageFrame>
</template>
