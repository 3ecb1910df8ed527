<script setup lang="ts">
import { reactive, ref } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import AttributeFields from "@/pages/messaging/queues/AttributeFields.vue";
import { t as queues } from "@/pages/messaging/queues/messages";
import { atQueue } from "@/pages/messaging/queues/queues";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { toast } from "@/ui/toast";
import { t } from "./messages";
import { isFifoTopic, type Topic } from "./topics";

const { topic } = defineProps<{ topic: Topic }>();
const form = reactive({ body: "", subject: "", groupId: "", dedupId: "" });
const attributes = ref<Schemas["QueueAttribute"][]>([]);

async function publish(): Promise<void> {
  const body: Schemas["NewTopicMessage"] = {
    body: form.body,
    subject: form.subject || undefined,
    groupId: form.groupId || undefined,
    deduplicationId: form.dedupId || undefined,
    attributes: attributes.value,
  };
  const reached = (await unwrap(api.POST("/api/topics/{name}/messages", { ...atQueue(topic), body }))).queues;
  toast(reached ? t("published", reached) : t(isFifoTopic(topic) ? "publishedNowhere" : "notTaken"), { failed: !reached });
}
</script>

<template>
  <FormDialog :title="t('publishMessage')" :submit-label="t('publish')" :submit="publish">
    <FormField v-slot="field" :label="queues('body')">
      <textarea v-model="form.body" v-bind="field" class="input mono" rows="7" spellcheck="false" required />
    </FormField>
    <FormField v-slot="field" :label="t('subject')">
      <input v-model.trim="form.subject" v-bind="field" class="input" maxlength="100" />
    </FormField>
    <div v-if="isFifoTopic(topic)" class="pair">
      <FormField v-slot="field" :label="queues('group')" name="MessageGroupId">
        <input v-model.trim="form.groupId" v-bind="field" class="input" required />
      </FormField>
      <FormField v-slot="field" :label="queues('dedupId')" name="MessageDeduplicationId">
        <input v-model.trim="form.dedupId" v-bind="field" class="input" :required="topic.attributes.ContentBasedDeduplication !== 'true'" />
      </FormField>
    </div>
    <AttributeFields v-model="attributes" />
  </FormDialog>
</template>
