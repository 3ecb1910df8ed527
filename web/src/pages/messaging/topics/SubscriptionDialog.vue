<script setup lang="ts">
import { computed, reactive } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { atQueue, isFifo, nameInArn, type Queue, useQueues } from "@/pages/messaging/queues/queues";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import SwitchField from "@/ui/SwitchField.vue";
import { t } from "./messages";
import { isFifoTopic, type Topic } from "./topics";

/** Edits `subscription`, or without one subscribes a queue that is not `taken`. */
const { topic, subscription, taken } = defineProps<{ topic: Topic; subscription?: Schemas["Subscription"]; taken: string[] }>();
const { data: queues } = useQueues();
const form = reactive({
  queueArn: "",
  raw: subscription?.attributes.RawMessageDelivery === "true",
  filter: subscription?.attributes.FilterPolicy ?? "",
  onBody: subscription?.attributes.FilterPolicyScope === "MessageBody",
});
const example = '{"kind": ["order"]}';

const choices = computed<Queue[]>(
  () => queues.value?.filter((queue) => !taken.includes(queue.arn) && (isFifoTopic(topic) || !isFifo(queue))) ?? [],
);

async function save(): Promise<void> {
  const attributes = {
    RawMessageDelivery: String(form.raw),
    FilterPolicy: form.filter,
    FilterPolicyScope: form.onBody ? "MessageBody" : "MessageAttributes",
  };
  if (subscription) {
    const params = { path: { name: topic.name, id: subscription.id }, query: { region: topic.region } };
    await unwrap(api.PATCH("/api/topics/{name}/subscriptions/{id}", { params, body: { attributes } }));
  } else {
    await unwrap(api.POST("/api/topics/{name}/subscriptions", { ...atQueue(topic), body: { queueArn: form.queueArn, attributes } }));
  }
}
</script>

<template>
  <FormDialog
    :title="subscription ? t('editSubscription', { name: nameInArn(subscription.queueArn) }) : t('subscribe')"
    :submit-label="common('save')"
    :submit="save"
  >
    <FormField v-if="!subscription" v-slot="field" :label="t('queue')">
      <select v-model="form.queueArn" v-bind="field" class="input" required>
        <option v-for="{ name, region, arn } in choices" :key="arn" :value="arn">
          {{ region === topic.region ? name : `${name} (${region})` }}
        </option>
      </select>
    </FormField>
    <SwitchField v-model="form.raw" :label="t('raw')" :hint="t('rawHint')" />
    <FormField v-slot="field" :label="t('filter')" :hint="t('filterHint')">
      <textarea v-model.trim="form.filter" v-bind="field" class="input mono" rows="4" spellcheck="false" :placeholder="example" />
    </FormField>
    <SwitchField v-model="form.onBody" :label="t('onBody')" :hint="t('onBodyHint')" />
  </FormDialog>
</template>
