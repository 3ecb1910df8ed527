<script setup lang="ts">
import { reactive } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { atQueue, type Queue, redrivePolicy } from "@/pages/messaging/queues/queues";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import ReceiverFields from "@/ui/ReceiverFields.vue";
import { t } from "./messages";

const { queue } = defineProps<{ queue: Queue }>();
const emit = defineEmits<{ secret: [secret?: string] }>();
const form = reactive<Required<Schemas["NewAlarm"]>>({
  metric: "depth",
  threshold: 1000,
  kind: "telegram",
  botToken: "",
  chatId: "",
  url: "",
});
const usualThresholds = { depth: 1000, age: 300, deadLetters: 0 };

async function save(): Promise<void> {
  const { botToken, chatId, url, ...rest } = form;
  const body = { ...rest, ...(form.kind === "telegram" ? { botToken, chatId } : { url }) };
  emit("secret", (await unwrap(api.POST("/api/queues/{name}/alarms", { ...atQueue(queue), body }))).secret);
}
</script>

<template>
  <FormDialog :title="t('addAlarm')" :submit-label="common('add')" :submit="save">
    <div class="pair">
      <FormField v-slot="field" :label="t('metric')" name="metric">
        <select v-model="form.metric" v-bind="field" class="input" @change="form.threshold = usualThresholds[form.metric]">
          <option value="depth">{{ t("depth") }}</option>
          <option value="age">{{ t("age") }}</option>
          <option v-if="redrivePolicy(queue).target" value="deadLetters">{{ t("deadLetters") }}</option>
        </select>
      </FormField>
      <FormField v-slot="field" :label="t('threshold')" name="threshold">
        <input v-model="form.threshold" v-bind="field" class="input" type="number" min="0" max="1000000000" required />
      </FormField>
    </div>
    <FormField v-slot="field" :label="t('kind')" name="kind">
      <select v-model="form.kind" v-bind="field" class="input">
        <option v-for="kind in ['telegram', 'webhook'] as const" :key="kind" :value="kind">{{ t(kind) }}</option>
      </select>
    </FormField>
    <ReceiverFields v-model:bot-token="form.botToken" v-model:chat-id="form.chatId" v-model:url="form.url" :kind="form.kind" />
  </FormDialog>
</template>
