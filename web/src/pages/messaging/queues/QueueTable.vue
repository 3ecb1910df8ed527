<script setup lang="ts">
import { t as common } from "@/i18n/common";
import { formatDuration, formatNumber } from "@/i18n/format";
import SparkLine from "@/ui/SparkLine.vue";
import { t } from "./messages";
import { isFifo, pathOfQueue, type Queue } from "./queues";

defineProps<{ queues: Queue[]; deadLetterQueues: Set<string>; withRegions: boolean }>();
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
        <tr v-for="queue in queues" :key="queue.arn">
          <td>
            <div class="row wrap name">
              <RouterLink :to="pathOfQueue(queue)"
                >{{ queue.name }} <span v-if="withRegions" class="badge">{{ queue.region }}</span></RouterLink
              >
              <span v-if="isFifo(queue)" class="badge info">FIFO</span>
              <span v-if="queue.tags['sluice:paused'] === 'true'" class="badge warn">{{ t("paused") }}</span>
              <span v-if="deadLetterQueues.has(queue.arn)" class="badge" :class="{ warn: queue.visible > 0 }">{{ t("deadLetters") }}</span>
            </div>
          </td>
          <td class="wide-only"><SparkLine v-if="!queue.denied" :values="queue.recentSends ?? []" /></td>
          <td v-if="queue.denied" class="muted" colspan="4">{{ t("denied") }}</td>
          <template v-else>
            <td class="numeric" :class="{ muted: !queue.visible }">{{ formatNumber(queue.visible) }}</td>
            <td class="numeric" :class="{ muted: !queue.inFlight }">{{ formatNumber(queue.inFlight) }}</td>
            <td class="numeric wide-only" :class="{ muted: !queue.delayed }">{{ formatNumber(queue.delayed) }}</td>
            <td class="numeric muted">{{ queue.oldestAge ? formatDuration(queue.oldestAge) : "—" }}</td>
          </template>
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
