<script setup lang="ts">
import { Plus, SendHorizontal, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { ref } from "vue";
import { attempt } from "@/api/action";
import { api, type Schemas, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { t as common } from "@/i18n/common";
import { atQueue, type Queue } from "@/pages/messaging/queues/queues";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import CodeBlock from "@/ui/CodeBlock.vue";
import { confirm } from "@/ui/confirm";
import ErrorNote from "@/ui/ErrorNote.vue";
import IfWritable from "@/ui/IfWritable.vue";
import type { MenuItem } from "@/ui/menu";
import PageSection from "@/ui/PageSection.vue";
import { toast } from "@/ui/toast";
import AlarmDialog from "./AlarmDialog.vue";
import { t } from "./messages";

const { queue } = defineProps<{ queue: Queue }>();
const adding = ref(false);
const secret = ref<string>();

const { data: alarms, error } = useQuery({
  queryKey: ["alarms", () => queue.arn],
  queryFn: async () => (await unwrap(api.GET("/api/queues/{name}/alarms", atQueue(queue)))).items,
  refetchInterval: liveMs,
});

function menuOf({ id }: Schemas["Alarm"]): MenuItem[][] {
  const params = { path: { name: queue.name, id }, query: { region: queue.region } };
  async function test(): Promise<void> {
    const trial = await unwrap(api.POST("/api/queues/{name}/alarms/{id}/test", { params }));
    toast(trial.error || t("tested"), { failed: !trial.ok });
  }
  function remove(): void {
    const run = (): Promise<unknown> => unwrap(api.DELETE("/api/queues/{name}/alarms/{id}", { params }));
    confirm({ title: t("deleteAlarm"), text: common("irreversible"), label: common("delete"), run });
  }
  return [
    [{ label: t("test"), icon: SendHorizontal, run: () => attempt(test()) }],
    [{ label: common("delete"), icon: Trash2, danger: true, run: remove }],
  ];
}
</script>

<template>
  <PageSection :title="t('alarms')" :hint="t('alarmsHint')">
    <template #actions>
      <IfWritable>
        <AppButton :icon="Plus" compact @click="adding = true">{{ t("addAlarm") }}</AppButton>
      </IfWritable>
    </template>
    <ErrorNote :error />
    <template v-if="secret">
      <p class="note">{{ t("alarmSecret") }}</p>
      <CodeBlock :text="secret" />
    </template>
    <article v-for="alarm in alarms" :key="alarm.id" class="panel padded stack tight">
      <div class="row">
        <span class="badge" :class="alarm.firing ? 'bad' : 'good'">{{ t(alarm.firing ? "firing" : "calm") }}</span>
        <span class="grow">{{ t(`${alarm.metric}Above`, alarm.threshold) }}</span>
        <ActionMenu :label="common('actions')" :groups="menuOf(alarm)" />
      </div>
      <p class="muted verbatim">{{ t(alarm.kind) }} · {{ alarm.chatId || alarm.url }}</p>
      <p v-if="alarm.lastError" class="note bad">{{ alarm.lastError }}</p>
    </article>
    <AlarmDialog v-if="adding" :queue @secret="secret = $event" @close="adding = false" />
  </PageSection>
</template>
