<script setup lang="ts">
import { t as common } from "@/i18n/common";
import { formatDuration, formatNumber } from "@/i18n/format";
import SparkLine from "@/ui/SparkLine.vue";
import { t } from "./messages";
import { history, isFifo, type Queue } from "./queues";

defineProps<{ queues: Queue[]; deadLetterQueues: Set<string> }>();
</script>

<template>
  <div class="panel">
    <table class="table">
      <thead>
        <tr>
          <th>{{ common("name") }}</th>
          <th class="wide-only trend">{{ t("trend") }}</th>
          <th class="numeric">{{ t("visible") }}</th>
          <th class="numeric">{{ t("inFlight") }}</th>
          <th class="numeric wide-only">{{ t("delayed") }}</th>
          <th class="numeric">{{ t("oldest") }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="queue in queues" :key="queue.name">
          <td>
            <div class="row wrap name">
              <RouterLink :to="`/queues/${queue.name}`">{{ queue.name }}</RouterLink>
              <span v-if="isFifo(queue)" class="badge info">FIFO</span>
              <span v-if="deadLetterQueues.has(queue.name)" class="badge" :class="{ warn: queue.visible > 0 }">{{ t("deadLetters") }}</span>
            </div>
          </td>
          <td class="wide-only"><SparkLine :values="history(queue.name, 'visible')" /></td>
          <td class="numeric" :class="{ muted: !queue.visible }">{{ formatNumber(queue.visible) }}</td>
          <td class="numeric" :class="{ muted: !queue.inFlight }">{{ formatNumber(queue.inFlight) }}</td>
          <td class="numeric wide-only" :class="{ muted: !queue.delayed }">{{ formatNumber(queue.delayed) }}</td>
          <td class="numeric muted">{{ queue.oldestAge ? formatDuration(queue.oldestAge) : "—" }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.panel {
  overflow: hidden;
}
.trend {
  width: 180px;
}
tbody tr {
  position: relative;
}
tbody tr:hover {
  background: var(--sunken);
}
.name {
  row-gap: 2px;
}
a {
  color: var(--text);
  font-weight: 500;
  text-decoration: none;
}
a::after {
  position: absolute;
  inset: 0;
  content: "";
}
</style>
