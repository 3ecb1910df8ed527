<script setup lang="ts">
import { reactive } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { atQueue, type Queue, redrivePolicy } from "@/pages/messaging/queues/queues";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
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
    <div v-if="form.kind === 'telegram'" class="pair">
      <FormField v-slot="field" :label="t('botToken')" name="botToken">
        <input v-model.trim="form.botToken" v-bind="field" class="input" type="password" autocomplete="new-password" required />
      </FormField>
      <FormField v-slot="field" :label="t('chatId')" name="chatId">
        <input v-model.trim="form.chatId" v-bind="field" class="input" autocapitalize="none" autocomplete="off" required />
      </FormField>
    </div>
    <FormField v-else v-slot="field" :label="t('url')" name="url">
      <input v-model.trim="form.url" v-bind="field" class="input" type="url" placeholder="https://" required />
    </FormField>
  </FormDialog>
</template>
