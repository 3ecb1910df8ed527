<script setup lang="ts">
import { computed, reactive } from "vue";
import { useRouter } from "vue-router";
import { api, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import SwitchField from "@/ui/SwitchField.vue";
import { t } from "./messages";
import { atQueue, defaultRegion, isFifo, longestDelay, neighbours, pathOfQueue, type Queue, redrivePolicy, useQueues } from "./queues";

/** Edits `queue`, or without one creates a queue. */
const { queue } = defineProps<{ queue?: Queue }>();
const router = useRouter();
const { data: queues } = useQueues();

const numbers = [
  { name: "VisibilityTimeout", initial: 30, min: 0, max: 43_200 },
  { name: "DelaySeconds", initial: 0, min: 0, max: longestDelay(queue) },
  { name: "MessageRetentionPeriod", initial: 345_600, min: 60, max: 1_209_600 },
  { name: "ReceiveMessageWaitTimeSeconds", initial: 0, min: 0, max: 20 },
  { name: "MaximumMessageSize", initial: 1_048_576, min: 1024, max: 1_048_576 },
] as const;

const form = reactive({
  name: "",
  region: queue?.region ?? defaultRegion,
  fifo: queue ? isFifo(queue) : false,
  contentDedup: queue?.attributes.ContentBasedDeduplication === "true",
  encrypted: queue?.attributes.SqsManagedSseEnabled !== "false",
  numbers: Object.fromEntries(numbers.map(({ name, initial }) => [name, queue?.attributes[name] ?? initial])),
  ...redrivePolicy(queue),
});
const initial = attributes();

const targets = computed<Queue[]>(() => neighbours(queues.value, { name: queue?.name ?? "", region: form.region }, form.fifo));
const regions = computed<Set<string>>(() => new Set([defaultRegion, ...(queues.value ?? []).map(({ region }) => region)]));

function attributes(): Record<string, string> {
  return {
    ...Object.fromEntries(Object.entries(form.numbers).map(([name, value]) => [name, String(value)])),
    ...(form.fifo && { FifoQueue: "true", ContentBasedDeduplication: String(form.contentDedup) }),
    SqsManagedSseEnabled: String(form.encrypted),
  };
}

async function save(): Promise<void> {
  // Only what the user changed is sent, so that a change made elsewhere meanwhile stays.
  const changed = Object.fromEntries(Object.entries(attributes()).filter(([name, value]) => value !== initial[name]));
  const target = targets.value.find(({ arn }) => arn === form.target);
  const was = redrivePolicy(queue);
  if (form.target !== was.target || form.maxReceives !== was.maxReceives) {
    changed.RedrivePolicy = target ? JSON.stringify({ deadLetterTargetArn: target.arn, maxReceiveCount: form.maxReceives }) : "";
  }
  if (!queue) {
    const name = form.name.trim().replace(/\.fifo$/, "") + (form.fifo ? ".fifo" : "");
    await unwrap(api.POST("/api/queues", { body: { name, region: form.region, attributes: changed } }));
    await router.push(pathOfQueue({ name, region: form.region }));
  } else if (Object.keys(changed).length > 0) {
    await unwrap(api.PATCH("/api/queues/{name}", { ...atQueue(queue), body: { attributes: changed } }));
  }
}
</script>

<template>
  <FormDialog
    :title="queue ? t('editQueue', { name: queue.name }) : t('newQueue')"
    :submit-label="common(queue ? 'save' : 'create')"
    :submit="save"
  >
    <template v-if="!queue">
      <FormField v-slot="field" :label="common('name')" :hint="t('nameHint')">
        <input
          v-model="form.name"
          v-bind="field"
          class="input"
          autocapitalize="none"
          required
          @input="form.fifo ||= form.name.endsWith('.fifo')"
        />
      </FormField>
      <FormField v-slot="field" :label="t('region')" :hint="t('regionHint')">
        <input
          v-model.trim="form.region"
          v-bind="field"
          class="input"
          list="regions"
          autocapitalize="none"
          required
          @input="form.target = ''"
        />
        <datalist id="regions"><option v-for="region in regions" :key="region" :value="region" /></datalist>
      </FormField>
      <SwitchField v-model="form.fifo" :label="t('fifo')" :hint="t('fifoHint')" />
    </template>
    <SwitchField v-if="form.fifo" v-model="form.contentDedup" :label="t('contentDedup')" />
    <SwitchField v-model="form.encrypted" :label="t('encrypted')" />
    <div class="pair">
      <FormField v-for="{ name, min, max } in numbers" :key="name" v-slot="field" :label="t(name)">
        <input v-model="form.numbers[name]" v-bind="field" class="input" type="number" :min :max required />
      </FormField>
    </div>
    <div class="pair">
      <FormField v-slot="field" :label="t('deadLetterQueue')">
        <select v-model="form.target" v-bind="field" class="input">
          <option value="">{{ t("noQueue") }}</option>
          <option v-for="{ name, arn } in targets" :key="arn" :value="arn">{{ name }}</option>
        </select>
      </FormField>
      <FormField v-slot="field" :label="t('maxReceives')">
        <input v-model="form.maxReceives" v-bind="field" class="input" type="number" min="1" max="1000" :disabled="!form.target" required />
      </FormField>
    </div>
  </FormDialog>
</template>
