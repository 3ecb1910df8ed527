<script setup lang="ts">
import { ref } from "vue";
import type { Schemas } from "@/api/client";
import { formatNumber, formatPercent } from "@/i18n/format";
import { safeColor } from "@/lib/links";
import TimeAgo from "@/ui/TimeAgo.vue";
import { t } from "./messages";
import SourceDialog from "./SourceDialog.vue";
import SourceHealth from "./SourceHealth.vue";
import SourceMenu from "./SourceMenu.vue";

defineProps<{ sources: Schemas["Source"][] }>();
const editing = ref<Schemas["Source"]>();

// A returned post can make a second card.
const yieldOf = ({ cardsMade, postsRead }: Schemas["Source"]): number => Math.min(cardsMade / postsRead, 1);
</script>

<template>
  <div class="panel">
    <table class="table">
      <thead>
        <tr>
          <th>{{ t("source") }}</th>
          <th class="wide-only">{{ t("health") }}</th>
          <th class="numeric wide-only">{{ t("posts") }}</th>
          <th class="numeric">{{ t("cards") }}</th>
          <th class="numeric">{{ t("yield") }}</th>
          <td class="controls" />
        </tr>
      </thead>
      <tbody>
        <tr v-for="source in sources" :key="source.id">
          <td>
            <div class="row name"><span class="dot" :style="{ background: safeColor(source.hue) }" />{{ source.name }}</div>
            <div class="about small">
              <p class="muted">{{ t(source.kind) }} · {{ source.address }}</p>
              <SourceHealth class="narrow-only" :source />
              <p v-if="source.status === 'failing'" class="problem">{{ source.lastError?.detail }}</p>
            </div>
          </td>
          <td class="wide-only">
            <div class="row">
              <SourceHealth :source />
              <TimeAgo v-if="source.lastSuccessAt" class="muted small" :time="source.lastSuccessAt" />
            </div>
          </td>
          <td class="numeric wide-only">{{ formatNumber(source.postsRead) }}</td>
          <td class="numeric">{{ formatNumber(source.cardsMade) }}</td>
          <td class="numeric">
            <div v-if="source.postsRead" class="row yield">
              <progress class="wide-only" :value="yieldOf(source)" aria-hidden="true" /><span>{{ formatPercent(yieldOf(source)) }}</span>
            </div>
            <span v-else class="muted">—</span>
          </td>
          <td class="controls"><SourceMenu :source @edit="editing = source" /></td>
        </tr>
      </tbody>
    </table>
    <SourceDialog v-if="editing" :source="editing" @close="editing = undefined" />
  </div>
</template>

<style scoped>
.name {
  font-weight: 500;
}
.about {
  padding-left: 16px;
}
.yield {
  justify-content: end;
}
.yield progress {
  flex: none;
  width: 56px;
}
.yield span {
  min-width: 40px;
}
</style>
