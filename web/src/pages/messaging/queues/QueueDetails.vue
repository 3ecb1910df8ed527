<script setup lang="ts">
import { Pencil } from "@lucide/vue";
import { t as common } from "@/i18n/common";
import { formatBytes, formatDuration, formatTime } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import CodeBlock from "@/ui/CodeBlock.vue";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import { t } from "./messages";
import type { Queue } from "./queues";
import TagList from "./TagList.vue";
import { tagQueue, untagQueue } from "./tags";

defineProps<{ queue: Queue }>();
defineEmits<{ edit: [] }>();

/** What a number of SQS's means, where that is not plain. */
function gloss(name: string, value: number): string {
  if (name.endsWith("Timestamp")) return formatTime(value * 1000);
  if (name === "MaximumMessageSize") return formatBytes(value);
  return /Timeout|Period|Seconds/.test(name) && value >= 60 ? formatDuration(value * 1000) : "";
}
</script>

<template>
  <PageSection :title="t('address')">
    <CodeBlock :text="queue.url" />
    <CodeBlock :text="queue.arn" />
  </PageSection>
  <PageSection :title="t('attributes')">
    <template #actions>
      <IfWritable>
        <AppButton :icon="Pencil" @click="$emit('edit')">{{ common("edit") }}</AppButton>
      </IfWritable>
    </template>
    <dl class="panel padded facts mono">
      <template v-for="[name, value] in Object.entries(queue.attributes).filter(([name]) => name !== 'Policy')" :key="name">
        <dt class="verbatim">{{ name }}</dt>
        <dd>
          {{ value }} <span v-if="gloss(name, Number(value))" class="muted">({{ gloss(name, Number(value)) }})</span>
        </dd>
      </template>
    </dl>
  </PageSection>
  <TagList :tags="queue.tags" :hint="t('tagsHint')" :add="(tags) => tagQueue(queue, tags)" :remove="(key) => untagQueue(queue, key)" />
</template>
