<script setup lang="ts">
import { basedOn } from "@/api/client";
import { useDraft } from "@/api/draft";
import { t as common } from "@/i18n/common";
import { asTexts, type Queue } from "@/pages/messaging/queues/queues";
import { tagQueue } from "@/pages/messaging/queues/tags";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";

const { queue } = defineProps<{ queue: Queue }>();
const usualConcurrency = "8";
const draft = useDraft("queue", () => ({
  "sluice:push": queue.tags["sluice:push"] ?? null,
  "sluice:push-concurrency": queue.tags["sluice:push-concurrency"] ?? null,
}));

function save(): Promise<void> {
  return draft.save((changes, seen) => {
    if (changes["sluice:push-concurrency"] === "") changes["sluice:push-concurrency"] = usualConcurrency;
    return tagQueue(queue, asTexts(changes), basedOn({ tags: seen }));
  });
}
</script>

<template>
  <FormDialog :title="t('setUpPush')" :submit-label="common('save')" :submit="save" :draft>
    <FormField v-slot="field" :label="t('url')" name="sluice:push" :hint="t('pushWarning')">
      <input
        v-model.trim="draft.form['sluice:push']"
        v-bind="field"
        class="input"
        type="url"
        placeholder="https://"
        maxlength="256"
        required
      />
    </FormField>
    <FormField v-slot="field" :label="t('concurrency')" name="sluice:push-concurrency">
      <input
        v-model="draft.form['sluice:push-concurrency']"
        v-bind="field"
        class="input"
        type="number"
        min="1"
        max="256"
        :placeholder="usualConcurrency"
      />
    </FormField>
  </FormDialog>
</template>
