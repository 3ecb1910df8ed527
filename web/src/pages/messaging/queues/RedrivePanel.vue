<script setup lang="ts">
import { Undo2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { attempt } from "@/api/action";
import { api, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { formatNumber } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { t } from "./messages";
import { atQueue, type Queue, redrivePolicy, useQueues } from "./queues";
import RedriveDialog from "./RedriveDialog.vue";

const { queue } = defineProps<{ queue: Queue }>();
const { data: queues } = useQueues();
const asking = ref(false);
const tones = { RUNNING: "info", COMPLETED: "good", CANCELLED: "", FAILED: "bad" } as const;

const feeders = computed<string[]>(
  () => queues.value?.filter((other) => redrivePolicy(other).target === queue.arn).map(({ name }) => name) ?? [],
);

const { data: latest } = useQuery({
  queryKey: ["redrives", () => queue.arn],
  queryFn: async () => (await unwrap(api.GET("/api/queues/{name}/redrives", atQueue(queue)))).items[0] ?? null,
  enabled: () => feeders.value.length > 0,
  refetchInterval: ({ state }) => (state.data?.status === "RUNNING" ? liveMs / 4 : liveMs),
});

/** The server gives these two as AWS does, by their codes. */
function explain(reason: string): string {
  if (reason === "CouldNotDetermineMessageSource") return t("noSource");
  return reason.endsWith("NonExistentQueue") ? t("destinationGone") : reason;
}

function stop(): void {
  void attempt(unwrap(api.POST("/api/queues/{name}/redrives/cancel", atQueue(queue))));
}
</script>

<template>
  <PageSection
    v-if="feeders.length"
    class="panel padded"
    :title="t('redriveTitle')"
    :hint="t('redriveHint', { names: feeders.join(', ') })"
  >
    <template #actions>
      <IfWritable>
        <AppButton v-if="latest?.status === 'RUNNING'" @click="stop">{{ t("stop") }}</AppButton>
        <AppButton v-else :icon="Undo2" :disabled="queue.visible === 0" @click="asking = true">{{ t("redrive") }}</AppButton>
      </IfWritable>
    </template>
    <template v-if="latest">
      <progress :value="latest.moved" :max="latest.toMove || 1" :aria-label="t('redriveTitle')" />
      <div class="row wrap">
        <span class="badge" :class="tones[latest.status]">{{ t(latest.status) }}</span>
        <span class="numeric">{{ t("moved", { moved: formatNumber(latest.moved), total: formatNumber(latest.toMove) }) }}</span>
        <TimeAgo class="push muted small" :time="latest.startedAt" />
      </div>
      <div v-if="latest.failureReason" class="note bad row wrap">
        <p class="grow">{{ explain(latest.failureReason) }} {{ t("restStays") }}</p>
        <IfWritable v-if="queue.visible">
          <AppButton @click="asking = true">{{ t("chooseDestination") }}</AppButton>
        </IfWritable>
      </div>
    </template>
    <RedriveDialog v-if="asking" :queue @close="asking = false" />
  </PageSection>
</template>
