<script setup lang="ts">
import { reactive, ref } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { toast } from "@/ui/toast";
import AttributeFields from "./AttributeFields.vue";
import { t } from "./messages";
import { atQueue, isFifo, longestDelay, type Queue } from "./queues";

const { queue } = defineProps<{ queue: Queue }>();
const form = reactive({ body: "", groupId: "", dedupId: "", delay: "" as number | "" });
const attributes = ref<Schemas["QueueAttribute"][]>([]);

async function send(): Promise<void> {
  const body: Schemas["NewQueueMessage"] = {
    body: form.body,
    groupId: form.groupId || undefined,
    deduplicationId: form.dedupId || undefined,
    delaySeconds: form.delay === "" ? undefined : form.delay,
    attributes: attributes.value,
  };
  const { duplicate } = await unwrap(api.POST("/api/queues/{name}/messages", { ...atQueue(queue), body }));
  if (duplicate) throw new Error(t(form.dedupId ? "duplicateId" : "duplicateBody"));
  toast(t("sent"));
}
</script>

<template>
  <FormDialog :title="t('sendMessage')" :submit-label="t('send')" :submit="send">
    <FormField v-slot="field" :label="t('body')" name="MessageBody">
      <textarea v-model="form.body" v-bind="field" class="input mono" rows="7" spellcheck="false" required />
    </FormField>
    <div class="pair">
      <FormField v-slot="field" :label="t('group')" name="MessageGroupId">
        <input v-model.trim="form.groupId" v-bind="field" class="input" :required="isFifo(queue)" />
      </FormField>
      <FormField v-if="isFifo(queue)" v-slot="field" :label="t('dedupId')" name="MessageDeduplicationId">
        <input v-model.trim="form.dedupId" v-bind="field" class="input" :required="queue.attributes.ContentBasedDeduplication !== 'true'" />
      </FormField>
      <FormField v-else v-slot="field" :label="t('DelaySeconds')" name="DelaySeconds">
        <input
          v-model="form.delay"
          v-bind="field"
          class="input"
          type="number"
          min="0"
          :max="longestDelay(queue)"
          :placeholder="queue.attributes.DelaySeconds"
        />
      </FormField>
    </div>
    <AttributeFields v-model="attributes" />
  </FormDialog>
</template>
