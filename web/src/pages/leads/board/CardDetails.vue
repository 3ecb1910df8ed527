<script setup lang="ts">
import { computed } from "vue";
import { formatTime } from "@/i18n/format";
import ChannelName from "@/ui/ChannelName.vue";
import IfWritable from "@/ui/IfWritable.vue";
import MarkedText from "@/ui/MarkedText.vue";
import SafeLink from "@/ui/SafeLink.vue";
import { useBoard } from "./board";
import CardActions from "./CardActions.vue";
import CardBadges from "./CardBadges.vue";
import CardFacts from "./CardFacts.vue";
import CardHistory from "./CardHistory.vue";
import CardPay from "./CardPay.vue";
import CardSuspicion from "./CardSuspicion.vue";
import { type Card, type Column, titleOf } from "./columns";
import ColumnSign from "./ColumnSign.vue";
import FitBadge from "./FitBadge.vue";
import { t } from "./messages";
import { summaryBlocks } from "./summary";

const { card } = defineProps<{ card: Card }>();
const { columns } = useBoard();
const column = computed<Column | undefined>(() => columns.value.find(({ id }) => id === card.col));
// The company is among the facts already, unless the summary has more to say of it.
const blocks = computed(() => summaryBlocks(card.summary).filter(({ label, text }) => label !== "company" || text !== card.company));
</script>

<template>
  <div class="stack tight">
    <CardBadges :card>
      <span v-if="column" class="badge"><ColumnSign :column />{{ column.name }}</span>
    </CardBadges>
    <h2 class="verbatim">{{ titleOf(card) }}</h2>
    <CardPay :card />
  </div>

  <IfWritable><CardActions :card /></IfWritable>
  <CardSuspicion :card />

  <CardFacts :card>
    <template v-if="card.fit !== null">
      <dt>{{ t("fit") }}</dt>
      <dd>
        <FitBadge :card />
        <ul>
          <li v-for="reason in card.fitReasons" :key="reason">{{ reason }}</li>
        </ul>
      </dd>
    </template>
    <template v-if="card.assignee">
      <dt>{{ t("assignee") }}</dt>
      <dd>{{ card.assignee }}</dd>
    </template>
    <template v-if="card.remindAt">
      <dt>{{ t("reminder") }}</dt>
      <dd>{{ formatTime(card.remindAt) }}</dd>
    </template>
    <dt>{{ t("postedIn") }}</dt>
    <dd>
      <SafeLink :to="card.link"><ChannelName :channel="card.ch" :fallback="card.sourceDialogId" /></SafeLink>
      <div class="muted small">{{ [formatTime(card.receivedAt), card.author].filter(Boolean).join(" · ") }}</div>
    </dd>
    <template v-if="card.alsoIn.length">
      <dt>{{ t("alsoIn", card.alsoIn.length) }}</dt>
      <dd>
        <ul>
          <li v-for="copy in card.alsoIn" :key="copy.dialogId">
            <SafeLink :to="copy.link"><ChannelName :channel="copy.ch" :fallback="copy.dialogId" /></SafeLink>
          </li>
        </ul>
      </dd>
    </template>
    <CardHistory :card />
  </CardFacts>

  <div v-if="blocks.length" class="stack summary">
    <div v-for="({ label, text }, i) in blocks" :key="i">
      <h3 v-if="label">{{ t(label) }}</h3>
      <p class="verbatim">{{ text }}</p>
    </div>
  </div>

  <details class="panel">
    <summary>{{ t("original") }}</summary>
    <p class="verbatim"><MarkedText :text="card.fullText || card.sourceMsg" :terms="[card.budgetPhrase]" /></p>
  </details>
</template>

<style scoped>
h2 {
  margin: 4px 0;
  font-size: 19px;
  line-height: 26px;
  letter-spacing: -0.015em;
}
h3 {
  color: var(--muted);
  font-size: 12px;
  font-weight: 500;
}
.summary {
  gap: 12px;
  padding-top: 20px;
  border-top: 1px solid var(--line);
}
details {
  background: var(--sunken);
}
summary {
  padding: 8px 12px;
  border-radius: var(--radius-large);
  font-weight: 500;
}
details p {
  padding: 0 12px 12px;
}
</style>
