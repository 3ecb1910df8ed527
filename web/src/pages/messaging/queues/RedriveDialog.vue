<script setup lang="ts">
import { useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { api, unwrap } from "@/api/client";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";
import { atQueue, isFifo, neighbours, type Queue, useQueues } from "./queues";

const { queue } = defineProps<{ queue: Queue }>();
const { data: queues } = useQueues();
const destination = ref("");
const rate = ref<number | "">("");

const destinations = computed<Queue[]>(() => neighbours(queues.value, queue, isFifo(queue)));

// A redrive goes oldest first, and stops at the first message that has nowhere to go back to.
const { data: oldest, isFetching } = useQuery({
  queryKey: ["oldestMessages", () => queue.arn],
  queryFn: async () => (await unwrap(api.GET("/api/queues/{name}/messages", atQueue(queue)))).items,
  gcTime: 0,
});
const homeless = computed<boolean>(
  () =>
    oldest.value?.some((message) => message.state === "visible" && !queues.value?.some(({ arn }) => arn === message.deadLetterSource)) ??
    false,
);

function start(): Promise<unknown> {
  const body = { destination: destination.value, rate: rate.value || undefined };
  return unwrap(api.POST("/api/queues/{name}/redrives", { ...atQueue(queue), body }));
}
</script>

<template>
  <FormDialog
    :title="t('redriveTitle')"
    :submit-label="t('redrive')"
    :submit="start"
    :disabled="!destination && (homeless || (!oldest && isFetching))"
  >
    <FormField v-slot="field" :label="t('destination')" :hint="homeless ? t('homeless') : undefined">
      <select v-model="destination" v-bind="field" class="input">
        <option value="" :disabled="homeless">{{ t("backToSource") }}</option>
        <option v-for="{ name } in destinations" :key="name">{{ name }}</option>
      </select>
    </FormField>
    <FormField v-slot="field" :label="t('rate')" name="MaxNumberOfMessagesPerSecond" :hint="t('rateHint')">
      <input v-model="rate" v-bind="field" class="input" type="number" min="1" max="500" />
    </FormField>
  </FormDialog>
</template>
