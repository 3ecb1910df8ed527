<script setup lang="ts">
import { Ban, Check, X } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, onMounted, useTemplateRef, watch } from "vue";
import { api, at, isOutdated, unwrap } from "@/api/client";
import { refresh } from "@/api/queries";
import { canWrite } from "@/api/session";
import { t as common } from "@/i18n/common";
import { dropDoubleTap } from "@/lib/taps";
import AppButton from "@/ui/AppButton.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import { useBoard } from "./board";
import CardComments from "./CardComments.vue";
import CardDetails from "./CardDetails.vue";
import { t } from "./messages";
import MoveMenu from "./MoveMenu.vue";

const { openId, selected, triage, close } = useBoard();
const root = useTemplateRef<HTMLElement>("root");

const { data: card, error } = useQuery({
  queryKey: ["card", openId],
  queryFn: () => unwrap(api.GET("/api/leads/{id}", at({ id: openId.value }))),
  enabled: () => openId.value !== "",
  placeholderData: () => (selected.value?.id === openId.value ? selected.value : undefined),
  gcTime: 0,
});

// A link, or the Back button, may open a card that is not the selected one.
watch(card, (shown) => shown && (selected.value = shown), { immediate: true });
const gone = computed<boolean>(() => isOutdated(error.value));

// Opening a card is seeing it. If that is not stored, the card stays marked as unseen, which is the truth of it.
watch(
  () => card.value?.id,
  (id) => {
    if (!id || card.value?.seen || !canWrite.value) return;
    unwrap(api.PATCH("/api/leads/{id}", { ...at({ id }), body: { seen: true } })).then(
      () => refresh("boards", "cards"),
      () => undefined,
    );
  },
  { immediate: true },
);
onMounted(() => root.value?.focus());
</script>

<template>
  <aside ref="root" tabindex="-1" :aria-label="t('card')">
    <header class="row" @click.capture="dropDoubleTap">
      <IfWritable v-if="card && !gone">
        <AppButton variant="primary" :icon="Check" :disabled="card.col === 'taken'" aria-keyshortcuts="t" @click="triage(card, 'taken')">{{
          t("take")
        }}</AppButton>
        <AppButton aria-keyshortcuts="x" @click="triage(card, 'trash')">{{ t("notForMe") }}</AppButton>
        <AppButton :icon="Ban" compact aria-keyshortcuts="s" @click="triage(card, 'trash', true)">{{ t("spam") }}</AppButton>
        <MoveMenu :card />
      </IfWritable>
      <AppButton class="push" variant="ghost" :icon="X" :label="common('close')" @click="close" />
    </header>
    <LoadState v-if="!card" :error />
    <div v-else :key="card.id" class="body stack loose">
      <p v-if="gone" class="note bad" role="alert">{{ t("cardGone") }}</p>
      <CardDetails :card />
      <CardComments :card />
    </div>
  </aside>
</template>

<style scoped>
aside {
  display: flex;
  flex: 0 0 min(500px, 56%);
  flex-direction: column;
  min-width: 0;
  border-left: 1px solid var(--line);
  background: var(--surface);
}
header {
  flex: none;
  padding: 10px 12px 10px var(--gutter);
  border-bottom: 1px solid var(--line);
}
.body {
  flex: 1;
  padding: 20px var(--gutter) 32px;
  overflow-y: auto;
}

@media (width < 760px) {
  aside {
    position: fixed;
    inset: 0;
    z-index: 10;
    border: 0;
  }
}
</style>
