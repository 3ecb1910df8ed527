<script setup lang="ts">
import { Eraser, Lock, Pencil, SearchX, SendHorizontal, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { useRouter } from "vue-router";
import { api, ApiError, basedOn, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { t as common } from "@/i18n/common";
import { formatDuration, formatNumber } from "@/i18n/format";
import { useUrlState } from "@/lib/url";
import DeliveryTab from "@/pages/messaging/monitor/DeliveryTab.vue";
import HistoryTab from "@/pages/messaging/monitor/HistoryTab.vue";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import type { MenuItem } from "@/ui/menu";
import PageFrame from "@/ui/PageFrame.vue";
import SparkLine from "@/ui/SparkLine.vue";
import StatTile from "@/ui/StatTile.vue";
import StatTiles from "@/ui/StatTiles.vue";
import TabLinks from "@/ui/TabLinks.vue";
import MessageList from "./MessageList.vue";
import { t } from "./messages";
import QueueAccess from "./QueueAccess.vue";
import QueueDetails from "./QueueDetails.vue";
import QueueDialog from "./QueueDialog.vue";
import QueuePolicy from "./QueuePolicy.vue";
import { atQueue, history, sample } from "./queues";
import RedrivePanel from "./RedrivePanel.vue";
import SchemaWarning from "./SchemaWarning.vue";
import SendDialog from "./SendDialog.vue";
import { schemaTag } from "./tags";

const { name, region } = defineProps<{ name: string; region?: string }>();
const router = useRouter();
const tab = useUrlState().param("tab", "messages");
const dialog = ref<"send" | "edit">();

const { data: queue, error } = useQuery({
  queryKey: ["queue", () => name, () => region],
  queryFn: async () => sample(await unwrap(api.GET("/api/queues/{name}", atQueue({ name, region })))),
  refetchInterval: liveMs,
  gcTime: 0,
});

// Only an admin gets a queue that its policy hides.
const refused = computed<boolean>(() => error.value instanceof ApiError && error.value.status === 403);
const gone = computed<boolean>(() => error.value instanceof ApiError && error.value.status === 404);

// The name may pass to a new queue while a question about this one is open.
const thisQueue = (): ReturnType<typeof basedOn> => basedOn({ attributes: { CreatedTimestamp: queue.value?.attributes.CreatedTimestamp } });
const fullName = (): string => `${name} (${queue.value?.region})`;

function withDepth(warning: string): string {
  const { visible = 0, inFlight = 0, delayed = 0 } = queue.value ?? {};
  return `${warning} ${t("holds", visible + inFlight + delayed)}`;
}

function purge(): void {
  const options = { ...atQueue({ name, region }), ...thisQueue() };
  confirm({
    title: t("purgeTitle", { name: fullName() }),
    text: withDepth(t("purgeText")),
    label: t("purge"),
    run: () => unwrap(api.POST("/api/queues/{name}/purge", options)),
  });
}

function remove(): void {
  const options = { ...atQueue({ name, region }), ...thisQueue() };
  const run = (): Promise<unknown> => unwrap(api.DELETE("/api/queues/{name}", options)).then(() => router.push("/queues"));
  confirm({ title: t("deleteTitle", { name: fullName() }), text: withDepth(t("deleteText")), label: common("delete"), run });
}

const menu = computed<MenuItem[][]>(() => [
  [{ label: common("edit"), icon: Pencil, run: () => (dialog.value = "edit") }],
  [
    { label: t("purge"), icon: Eraser, danger: true, run: purge },
    { label: common("delete"), icon: Trash2, danger: true, run: remove },
  ],
]);
</script>

<template>
  <PageFrame :title="name" :parent="{ label: t('title'), to: '/queues' }">
    <template v-if="queue && !refused && !gone" #actions>
      <span v-if="queue.tags['sluice:paused'] === 'true'" class="badge warn">{{ t("paused") }}</span>
      <span class="badge">{{ queue.region }}</span>
      <IfWritable v-if="!queue.denied">
        <AppButton variant="primary" :icon="SendHorizontal" compact @click="dialog = 'send'">{{ t("sendMessage") }}</AppButton>
      </IfWritable>
      <ActionMenu v-if="!queue.denied" :label="common('actions')" :groups="menu" />
    </template>
    <EmptyState v-if="refused" :icon="Lock" :title="t('denied')" :text="t('deniedText')" />
    <EmptyState v-else-if="gone" role="status" :icon="SearchX" :title="t(queue ? 'deleted' : 'missing')">
      <AppButton @click="router.push('/queues')">{{ t("toQueues") }}</AppButton>
    </EmptyState>
    <LoadState v-else-if="!queue" :error />
    <template v-else-if="queue.denied">
      <EmptyState :icon="Lock" :title="t('denied')" :text="t('deniedAdmin')" />
      <QueuePolicy :queue />
    </template>
    <template v-else>
      <StatTiles>
        <StatTile
          v-for="measure in ['visible', 'inFlight', 'delayed'] as const"
          :key="measure"
          :label="t(measure)"
          :value="formatNumber(queue[measure])"
        >
          <SparkLine :values="history(queue, measure)" />
        </StatTile>
        <StatTile :label="t('oldest')" :value="queue.oldestAge ? formatDuration(queue.oldestAge) : '—'"
          ><SparkLine :values="history(queue, 'oldestAge')"
        /></StatTile>
      </StatTiles>
      <SchemaWarning v-if="queue.tags[schemaTag]" :subject="queue.tags[schemaTag] ?? ''" />
      <RedrivePanel :queue />
      <TabLinks
        :tabs="[
          { id: 'messages', label: t('messages') },
          { id: 'history', label: t('history') },
          { id: 'delivery', label: t('delivery') },
          { id: 'details', label: t('details') },
          { id: 'access', label: t('access') },
        ]"
        :current="tab"
        :kept="{ region }"
      />
      <QueueDetails v-if="tab === 'details'" :queue @edit="dialog = 'edit'" />
      <HistoryTab v-else-if="tab === 'history'" :queue />
      <DeliveryTab v-else-if="tab === 'delivery'" :queue />
      <QueueAccess v-else-if="tab === 'access'" :queue />
      <MessageList v-else :key="queue.arn" :queue />
    </template>
    <SendDialog v-if="queue && dialog === 'send'" :queue @close="dialog = undefined" />
    <QueueDialog v-if="queue && dialog === 'edit'" :queue @close="dialog = undefined" />
  </PageFrame>
</template>
