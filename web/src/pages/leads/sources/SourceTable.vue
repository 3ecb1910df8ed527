<script setup lang="ts">
import { Bot, Layers, MessagesSquare, Rss, Send } from "@lucide/vue";
import { ref } from "vue";
import type { Schemas } from "@/api/client";
import { formatNumber, formatPercent } from "@/i18n/format";
import TimeAgo from "@/ui/TimeAgo.vue";
import { t as discovery } from "./discovery/messages";
import { useWorth } from "./discovery/worth";
import WorthCells from "./discovery/WorthCells.vue";
import WorthLine from "./discovery/WorthLine.vue";
import { t } from "./messages";
import SourceDialog from "./SourceDialog.vue";
import SourceHealth from "./SourceHealth.vue";
import SourceMenu from "./SourceMenu.vue";

defineProps<{ sources: Schemas["Source"][] }>();
const editing = ref<Schemas["Source"]>();
const worthOf = useWorth();
const icons = { channel: Send, bot: Bot, feed: Rss, queue: Layers, dialog: MessagesSquare };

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
          <th class="numeric wide-only">{{ t("cards") }}</th>
          <th class="numeric wide-only">{{ discovery("taken") }}</th>
          <th class="numeric wide-only">{{ discovery("first") }}</th>
          <th class="numeric">{{ t("yield") }}</th>
          <td class="controls" />
        </tr>
      </thead>
      <tbody>
        <tr v-for="source in sources" :key="source.id">
          <td>
            <div class="row name"><component :is="icons[source.kind]" class="muted" />{{ source.name }}</div>
            <div class="about small">
              <p class="muted address" :title="source.address">{{ t(source.kind) }} · {{ source.address }}</p>
              <SourceHealth class="narrow-only" :source />
              <WorthLine :worth="worthOf(source.id)" />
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
          <td class="numeric wide-only">{{ formatNumber(source.cardsMade) }}</td>
          <WorthCells :worth="worthOf(source.id)" />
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
    <SourceDialog v-if="editing" :source="sources.find(({ id }) => id === editing?.id) ?? editing" @close="editing = undefined" />
  </div>
</template>

<style scoped>
.name {
  align-items: start;
  font-weight: 500;
}
.name svg {
  margin-top: 2px;
}
.about {
  padding-left: 24px;
}
.address {
  max-height: 2lh;
  overflow: hidden;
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
