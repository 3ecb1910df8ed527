<script setup lang="ts">
import { computed, reactive, watch } from "vue";
import { useRouter } from "vue-router";
import { api, basedOn, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { t as common } from "@/i18n/common";
import { formatDuration, formatNumber } from "@/i18n/format";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import SwitchField from "@/ui/SwitchField.vue";
import { t } from "./messages";
import {
  asTexts,
  atQueue,
  defaultRegion,
  isFifo,
  longestDelay,
  nameInArn,
  neighbours,
  pathOfQueue,
  type Queue,
  redrivePolicy,
  useQueues,
} from "./queues";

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

const fixed = reactive({ name: "", region: queue?.region ?? defaultRegion, fifo: queue ? isFifo(queue) : false });

function describeRedrive(): string {
  const { target, maxReceives } = redrivePolicy(queue);
  return target ? `${nameInArn(target)}, ${t("receives", maxReceives)}` : t("noQueue");
}

// The fields are the attributes as SQS spells them, and null is one that is not set.
const defaults = { ...asTexts(Object.fromEntries(numbers.map(({ name, initial }) => [name, initial]))), SqsManagedSseEnabled: "true" };
const draft = useDraft<Record<string, string | number | null>>(
  "queue",
  () => ({ RedrivePolicy: null, ...(queue?.attributes ?? defaults) }),
  { RedrivePolicy: describeRedrive },
);
const { form } = draft;

const redrive = computed(() => redrivePolicy({ attributes: { RedrivePolicy: form.RedrivePolicy as string | null } }));

function setRedrive(deadLetterTargetArn: string, maxReceiveCount: number): void {
  form.RedrivePolicy = deadLetterTargetArn && JSON.stringify({ deadLetterTargetArn, maxReceiveCount });
}

const target = computed({ get: () => redrive.value.target, set: (arn) => setRedrive(arn, redrive.value.maxReceives) });
const maxReceives = computed({ get: () => redrive.value.maxReceives, set: (count) => setRedrive(target.value, count) });
watch([() => fixed.region, () => fixed.fifo], () => (target.value = ""));

/** The present target is among them even if it is gone, or the list has yet to come. */
const targets = computed<Set<string>>(() => {
  const others = neighbours(queues.value, { name: queue?.name ?? "", region: fixed.region }, fixed.fifo).map(({ arn }) => arn);
  return new Set([...others, redrivePolicy(queue).target, target.value].filter(Boolean));
});
const regions = computed<Set<string>>(() => new Set([defaultRegion, ...(queues.value ?? []).map(({ region }) => region)]));

const retentionMs = computed<number>(() => 1000 * Number(form.MessageRetentionPeriod));
const shortens = computed<boolean>(
  () => retentionMs.value > 0 && retentionMs.value < 1000 * Number(queue?.attributes.MessageRetentionPeriod),
);

async function save(): Promise<void> {
  if (queue) {
    const path = atQueue(queue);
    return draft.save((changes, seen) =>
      unwrap(api.PATCH("/api/queues/{name}", { ...path, ...basedOn({ attributes: seen }), body: { attributes: asTexts(changes) } })),
    );
  }
  const { ContentBasedDeduplication, ...changes } = draft.changes;
  const attributes = asTexts({
    ...changes,
    ...(fixed.fifo && { FifoQueue: true, ContentBasedDeduplication: ContentBasedDeduplication ?? false }),
  });
  const name = fixed.name.trim().replace(/\.fifo$/, "") + (fixed.fifo ? ".fifo" : "");
  await unwrap(api.POST("/api/queues", { ...basedOn(null), body: { name, region: fixed.region, attributes } }));
  await router.push(pathOfQueue({ name, region: fixed.region }));
}
</script>

<template>
  <FormDialog
    :title="queue ? t('editQueue', { name: queue.name }) : t('newQueue')"
    :submit-label="common(queue ? 'save' : 'create')"
    :submit="save"
    :draft
  >
    <template v-if="!queue">
      <FormField v-slot="field" :label="common('name')" :hint="t('nameHint')">
        <input
          v-model="fixed.name"
          v-bind="field"
          class="input"
          autocapitalize="none"
          required
          @input="fixed.fifo ||= fixed.name.endsWith('.fifo')"
        />
      </FormField>
      <FormField v-slot="field" :label="t('region')" name="region" :hint="t('regionHint')">
        <input v-model.trim="fixed.region" v-bind="field" class="input" list="regions" autocapitalize="none" required />
        <datalist id="regions"><option v-for="region in regions" :key="region" :value="region" /></datalist>
      </FormField>
      <SwitchField v-model="fixed.fifo" :label="t('fifo')" :hint="t('fifoHint')" />
    </template>
    <SwitchField
      v-if="fixed.fifo"
      name="ContentBasedDeduplication"
      :model-value="form.ContentBasedDeduplication === 'true'"
      :label="t('contentDedup')"
      @update:model-value="form.ContentBasedDeduplication = String($event)"
    />
    <SwitchField
      name="SqsManagedSseEnabled"
      :model-value="form.SqsManagedSseEnabled === 'true'"
      :label="t('encrypted')"
      @update:model-value="form.SqsManagedSseEnabled = String($event)"
    />
    <div class="pair">
      <FormField v-for="{ name, min, max } in numbers" :key="name" v-slot="field" :label="t(name)" :name>
        <input v-model="form[name]" v-bind="field" class="input" type="number" :min :max required />
      </FormField>
    </div>
    <div class="pair">
      <FormField v-slot="field" :label="t('deadLetterQueue')" name="RedrivePolicy">
        <select v-model="target" v-bind="field" class="input">
          <option value="">{{ t("noQueue") }}</option>
          <option v-for="arn in targets" :key="arn" :value="arn">{{ nameInArn(arn) }}</option>
        </select>
      </FormField>
      <FormField v-slot="field" :label="t('maxReceives')" name="maxReceiveCount">
        <input v-model="maxReceives" v-bind="field" class="input" type="number" min="1" max="1000" :disabled="!target" required />
      </FormField>
    </div>
    <div v-if="queue && shortens" class="note warn stack tight">
      <p>{{ t("shortens", { age: formatNumber(retentionMs / 1000) }) }}</p>
      <label v-if="queue.oldestAge > retentionMs" class="row">
        <input type="checkbox" required />{{ t("dropsMessages", { age: formatDuration(queue.oldestAge) }) }}
      </label>
    </div>
  </FormDialog>
</template>
