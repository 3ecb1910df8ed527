<script setup lang="ts">
import { Bell, History, MessageSquare, MessageSquareDashed, UserRound } from "@lucide/vue";
import { computed } from "vue";
import ChannelName from "@/ui/ChannelName.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { type Card, titleOf } from "./columns";
import { isSuspect, labelOf } from "./facts";
import FitBadge from "./FitBadge.vue";
import { t } from "./messages";
import { formatPay, rounded } from "./pay";
import { gistOf } from "./summary";

const { card } = defineProps<{ card: Card; drafted?: boolean }>();
const pay = computed<string | null>(() => {
  if (card.converted && card.converted.cur !== card.budget?.cur) return `≈ ${formatPay(rounded(card.converted), true)}`;
  return card.budget && formatPay(card.budget, true);
});
const gist = computed<string>(() => {
  const summary = gistOf(card);
  const unsaid = [card.company, card.location].filter((fact) => fact && !(card.title + summary.slice(0, 60)).includes(fact));
  return [...unsaid, summary].filter(Boolean).join(" · ");
});
</script>

<template>
  <div class="face" :class="{ fresh: !card.seen }">
    <span v-if="!card.seen" class="unseen">{{ t("unseenCard") }}</span>
    <div class="row muted small">
      <ChannelName :channel="card.ch" :fallback="card.sourceDialogId" />
      <span v-if="card.alsoIn.length" :title="t('alsoIn', card.alsoIn.length)">+{{ card.alsoIn.length }}</span>
      <span v-if="card.comments.length" class="row notes" :title="t('comments')"><MessageSquare />{{ card.comments.length }}</span>
      <span v-if="card.history.length" class="row notes" role="img" :title="t('updated')" :aria-label="t('updated')"><History /></span>
      <span v-if="drafted" class="row notes" role="img" :title="t('drafted')" :aria-label="t('drafted')"><MessageSquareDashed /></span>
      <span v-if="card.remindAt && !card.reminded" class="row notes" role="img" :title="t('reminder')" :aria-label="t('reminder')"
        ><Bell
      /></span>
      <TimeAgo class="push" :time="card.receivedAt" />
    </div>
    <div class="text">
      <h3>{{ titleOf(card) }}</h3>
      <p class="muted">{{ gist }}</p>
    </div>
    <div class="row wrap foot">
      <span v-if="card.remindAt && card.reminded" class="badge warn"><Bell />{{ t("reminder") }}</span>
      <FitBadge :card />
      <span v-if="card.spam" class="badge bad">{{ t("spam") }}</span>
      <span v-if="isSuspect(card)" class="badge warn">{{ t("suspect") }}</span>
      <span v-if="card.closed" class="badge warn">{{ t("closed") }}</span>
      <span v-if="pay" class="badge" :class="{ good: !card.closed }">{{ pay }}</span>
      <span v-if="card.assignee" class="badge assignee" :title="t('assignee')"
        ><UserRound /><span class="truncate">{{ card.assignee }}</span></span
      >
      <span v-if="card.workFormat" class="badge">{{ labelOf(card.workFormat) }}</span>
      <span v-for="name in card.stack.slice(0, 5)" :key="name" class="badge">{{ name }}</span>
    </div>
  </div>
</template>

<style scoped>
.face {
  display: flex;
  flex-direction: column;
  height: 100%;
  padding: 7px 12px 10px;
}
.notes {
  flex: none;
  gap: 3px;
}
.notes svg.lucide {
  width: 12px;
  height: 12px;
}
/* Three lines, which the title takes first. */
.text {
  display: -webkit-box;
  max-height: 57px;
  margin-top: 2px;
  overflow: hidden;
  line-height: 19px;
  overflow-wrap: anywhere;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}
h3 {
  font-weight: 450;
}
.fresh {
  border-radius: 7px;
  box-shadow: inset 3px 0 var(--accent);
}
.fresh h3 {
  font-weight: 650;
}
.assignee {
  max-width: 100px;
}
p {
  font-size: 12.5px;
}
/* The badges that do not fit wrap out of sight. */
.foot {
  gap: 4px;
  height: 20px;
  margin-top: auto;
  overflow: hidden;
}
</style>
