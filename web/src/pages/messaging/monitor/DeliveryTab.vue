<script setup lang="ts">
import { useQuery } from "@tanstack/vue-query";
import { ref } from "vue";
import { attempt } from "@/api/action";
import { api, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { canWrite, isAdmin } from "@/api/session";
import { t as common } from "@/i18n/common";
import { atQueue, type Queue } from "@/pages/messaging/queues/queues";
import { tagQueue, untagQueue } from "@/pages/messaging/queues/tags";
import AppButton from "@/ui/AppButton.vue";
import CodeBlock from "@/ui/CodeBlock.vue";
import { confirm } from "@/ui/confirm";
import ErrorNote from "@/ui/ErrorNote.vue";
import PageSection from "@/ui/PageSection.vue";
import SwitchField from "@/ui/SwitchField.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { t } from "./messages";
import PushDialog from "./PushDialog.vue";

const { queue } = defineProps<{ queue: Queue }>();
const editing = ref(false);
const switches = [
  { tag: "sluice:paused", label: "pausedField", hint: "pausedHint" },
  { tag: "sluice:long-delays", label: "longDelays", hint: "longDelaysHint" },
] as const;

const { data: push, error } = useQuery({
  queryKey: ["push", () => queue.arn],
  queryFn: () => unwrap(api.GET("/api/queues/{name}/push", atQueue(queue))),
  refetchInterval: liveMs,
});

function replaceSecret(): void {
  const run = (): Promise<unknown> => unwrap(api.POST("/api/queues/{name}/push/secret", atQueue(queue)));
  confirm({ title: t("newSecretTitle"), text: t("newSecretText"), label: t("newSecret"), run });
}
</script>

<template>
  <div class="panel padded stack">
    <SwitchField
      v-for="{ tag, label, hint } in switches"
      :key="tag"
      :model-value="queue.tags[tag] === 'true'"
      :label="t(label)"
      :hint="t(hint)"
      :disabled="!canWrite"
      @update:model-value="attempt($event ? tagQueue(queue, { [tag]: 'true' }) : untagQueue(queue, tag))"
    />
  </div>
  <PageSection :title="t('push')" :hint="t('pushHint')">
    <div class="panel padded stack">
      <dl v-if="queue.tags['sluice:push']" class="facts">
        <dt>{{ t("url") }}</dt>
        <dd class="mono verbatim">{{ queue.tags["sluice:push"] }}</dd>
        <template v-if="push?.succeededAt">
          <dt>{{ t("succeededAt") }}</dt>
          <dd><TimeAgo :time="push.succeededAt" /></dd>
        </template>
        <template v-if="push?.failedAt">
          <dt>{{ t("failedAt") }}</dt>
          <dd class="verbatim"><TimeAgo :time="push.failedAt" /> · {{ push.lastError }}</dd>
        </template>
      </dl>
      <p v-else class="muted">{{ t("notPushed") }}</p>
      <div v-if="isAdmin && canWrite" class="row wrap">
        <AppButton @click="editing = true">{{ queue.tags["sluice:push"] ? common("edit") : t("setUpPush") }}</AppButton>
        <AppButton v-if="queue.tags['sluice:push']" @click="attempt(untagQueue(queue, 'sluice:push'))">{{ t("stopPush") }}</AppButton>
      </div>
      <ErrorNote :error />
    </div>
  </PageSection>
  <PageSection v-if="push?.secret" :title="t('secret')" :hint="t('secretHint')">
    <template #actions>
      <AppButton @click="replaceSecret">{{ t("newSecret") }}</AppButton>
    </template>
    <CodeBlock :text="push.secret" />
  </PageSection>
  <PushDialog v-if="editing" :queue @close="editing = false" />
</template>
