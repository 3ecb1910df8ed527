<script setup lang="ts">
import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { isAdmin } from "@/api/session";
import type { Queue } from "@/pages/messaging/queues/queues";
import LoadState from "@/ui/LoadState.vue";
import TimeChart from "@/ui/TimeChart.vue";
import AlarmList from "./AlarmList.vue";
import { t } from "./messages";

type Measure = Exclude<keyof Schemas["HistoryPoint"], "at">;

const { queue } = defineProps<{ queue: Queue }>();
const periods = [1, 6, 24, 336] as const;
const counts: Measure[] = ["sent", "received", "deleted", "deadLettered"];
const levels: Measure[] = ["visible", "oldestAgeSeconds"];
const hours = ref<number>(24);

const { data: points, error } = useQuery({
  queryKey: ["history", () => queue.arn, hours],
  async queryFn() {
    const params = { path: { name: queue.name }, query: { region: queue.region, hours: hours.value } };
    return (await unwrap(api.GET("/api/queues/{name}/history", { params }))).items;
  },
  refetchInterval: 5000,
  placeholderData: keepPreviousData,
});

const charts = computed<{ measure: Measure; label: string; values: number[] }[]>(() =>
  [...counts, ...levels].map((measure) => {
    const values = points.value?.map((point) => point[measure]) ?? [];
    const figure = levels.includes(measure) ? Math.max(0, ...values) : values.reduce((sum, value) => sum + value, 0);
    return { measure, values, label: t(measure, figure) };
  }),
);
</script>

<template>
  <div class="stack">
    <div>
      <select v-model="hours" class="input fit" :aria-label="t('period')">
        <option v-for="period in periods" :key="period" :value="period">{{ t(`hours${period}`) }}</option>
      </select>
    </div>
    <LoadState v-if="!points" :error />
    <div v-else class="pair">
      <TimeChart
        v-for="{ measure, label, values } in charts"
        :key="measure"
        :label
        :values
        :times="points.map(({ at }) => at)"
        :step="hours > 24 ? 3_600_000 : 60_000"
      />
    </div>
  </div>
  <AlarmList v-if="isAdmin" :queue />
</template>
