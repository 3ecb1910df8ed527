<script setup lang="ts">
import { computed, ref } from "vue";
import { api, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { t as common } from "@/i18n/common";
import { asTexts, atQueue, isFifo, nameInArn, type Queue, useQueues } from "@/pages/messaging/queues/queues";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import SwitchField from "@/ui/SwitchField.vue";
import { t } from "./messages";
import { isFifoTopic, type Topic } from "./topics";

/** Edits `subscription`, or without one subscribes a queue that is not `taken`. */
const { topic, subscription, taken } = defineProps<{ topic: Topic; subscription?: Schemas["Subscription"]; taken: string[] }>();
const { data: queues } = useQueues();
const queueArn = ref("");
const draft = useDraft(
  "subscriptions",
  () => ({
    RawMessageDelivery: subscription?.attributes.RawMessageDelivery ?? "false",
    FilterPolicy: subscription?.attributes.FilterPolicy ?? null,
    FilterPolicyScope: subscription?.attributes.FilterPolicyScope ?? "MessageAttributes",
  }),
  { FilterPolicyScope: () => String(subscription?.attributes.FilterPolicyScope === "MessageBody") },
);
const { form } = draft;
const example = '{"kind": ["order"]}';

const choices = computed<Queue[]>(
  () =>
    queues.value?.filter(
      (queue) => (queue.arn === queueArn.value || !taken.includes(queue.arn)) && (isFifoTopic(topic) || !isFifo(queue)),
    ) ?? [],
);

function save(): Promise<unknown> {
  if (!subscription) {
    const body = { queueArn: queueArn.value, attributes: asTexts(draft.changes) };
    return unwrap(api.POST("/api/topics/{name}/subscriptions", { ...atQueue(topic), ...basedOn(null), body }));
  }
  const params = { path: { name: topic.name, id: subscription.id }, query: { region: topic.region } };
  return draft.save((changes, seen) =>
    unwrap(
      api.PATCH("/api/topics/{name}/subscriptions/{id}", {
        params,
        ...basedOn({ attributes: seen }),
        body: { attributes: asTexts(changes) },
      }),
    ),
  );
}
</script>

<template>
  <FormDialog
    :title="subscription ? t('editSubscription', { name: nameInArn(subscription.queueArn) }) : t('subscribe')"
    :submit-label="common('save')"
    :submit="save"
    :draft
  >
    <FormField v-if="!subscription" v-slot="field" :label="t('queue')">
      <select v-model="queueArn" v-bind="field" class="input" required>
        <option v-for="{ name, region, arn } in choices" :key="arn" :value="arn">
          {{ region === topic.region ? name : `${name} (${region})` }}
        </option>
      </select>
    </FormField>
    <SwitchField
      :model-value="form.RawMessageDelivery === 'true'"
      :label="t('raw')"
      name="RawMessageDelivery"
      :hint="t('rawHint')"
      @update:model-value="form.RawMessageDelivery = String($event)"
    />
    <FormField v-slot="field" :label="t('filter')" name="FilterPolicy" :hint="t('filterHint')">
      <textarea v-model.trim="form.FilterPolicy" v-bind="field" class="input mono" rows="4" spellcheck="false" :placeholder="example" />
    </FormField>
    <SwitchField
      :model-value="form.FilterPolicyScope === 'MessageBody'"
      :label="t('onBody')"
      name="FilterPolicyScope"
      :hint="t('onBodyHint')"
      @update:model-value="form.FilterPolicyScope = $event ? 'MessageBody' : 'MessageAttributes'"
    />
  </FormDialog>
</template>
