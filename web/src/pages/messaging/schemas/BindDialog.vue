<script setup lang="ts">
import { computed, ref } from "vue";
import type { Queue } from "@/pages/messaging/queues/queues";
import { schemaTag, tagQueue } from "@/pages/messaging/queues/tags";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";

const { subject, queues } = defineProps<{ subject: string; queues: Queue[] }>();
const arn = ref("");
const chosen = computed<Queue | undefined>(() => queues.find((queue) => queue.arn === arn.value));

async function bind(): Promise<void> {
  if (chosen.value) await tagQueue(chosen.value, { [schemaTag]: subject });
}
</script>

<template>
  <FormDialog :title="t('bindTitle')" :submit-label="t('bind')" :submit="bind" :disabled="!chosen">
    <FormField v-slot="field" :label="t('queue')" :hint="t('bindHint')">
      <select v-model="arn" v-bind="field" class="input" required>
        <option v-for="queue in queues" :key="queue.arn" :value="queue.arn">{{ queue.name }} ({{ queue.region }})</option>
      </select>
    </FormField>
    <p v-if="chosen?.tags[schemaTag] && chosen.tags[schemaTag] !== subject" class="note warn">
      {{ t("rebinds", { name: chosen.tags[schemaTag] ?? "" }) }}
    </p>
  </FormDialog>
</template>
