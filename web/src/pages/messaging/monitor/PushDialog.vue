<script setup lang="ts">
import { reactive } from "vue";
import { t as common } from "@/i18n/common";
import { type Queue, tagQueue } from "@/pages/messaging/queues/queues";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";

const { queue } = defineProps<{ queue: Queue }>();
const form = reactive({ url: queue.tags["sluice:push"] ?? "", concurrency: queue.tags["sluice:push-concurrency"] ?? "8" });

const save = (): Promise<unknown> => tagQueue(queue, { "sluice:push": form.url, "sluice:push-concurrency": String(form.concurrency) });
</script>

<template>
  <FormDialog :title="t('setUpPush')" :submit-label="common('save')" :submit="save">
    <FormField v-slot="field" :label="t('url')" :hint="t('pushWarning')">
      <input v-model.trim="form.url" v-bind="field" class="input" type="url" placeholder="https://" maxlength="256" required />
    </FormField>
    <FormField v-slot="field" :label="t('concurrency')">
      <input v-model="form.concurrency" v-bind="field" class="input" type="number" min="1" max="256" required />
    </FormField>
  </FormDialog>
</template>
