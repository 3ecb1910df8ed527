<script setup lang="ts">
import { Trash2, Undo2 } from "@lucide/vue";
import { computed } from "vue";
import { attempt } from "@/api/action";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { dropDoubleTap } from "@/lib/taps";
import AppButton from "@/ui/AppButton.vue";
import ChannelName from "@/ui/ChannelName.vue";
import IfWritable from "@/ui/IfWritable.vue";
import SafeLink from "@/ui/SafeLink.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { dismiss, toast } from "@/ui/toast";
import { t } from "./messages";
import PostText from "./PostText.vue";
import { stageColor } from "./stages";

const { reject } = defineProps<{ reject: Schemas["Reject"]; searched: string[] }>();
defineEmits<{ return: [] }>();

// For a repost kw is the first card's id, and for the model's verdict a list of words.
const keywords = computed<string[]>(() => {
  if (!reject.kw || reject.stage === "similar") return [];
  return reject.source === "ml" ? reject.kw.split(/,\s*/) : [reject.kw];
});

async function remove(): Promise<void> {
  const path = at({ id: reject.id });
  if (!(await attempt(unwrap(api.DELETE("/api/pipeline/rejected/{id}", path))))) return;
  const deleted = toast(t("deleted"), { undo: restore });

  async function restore(): Promise<void> {
    if (!(await attempt(unwrap(api.POST("/api/pipeline/rejected/{id}/restore", path))))) return;
    dismiss(deleted);
    toast(t("restored"));
  }
}
</script>

<template>
  <article class="padded">
    <div class="row wrap head">
      <span class="badge stage"><span class="dot" :style="{ background: stageColor(reject.stage) }" />{{ reject.stageLabel }}</span>
      <span class="badge" :class="{ info: reject.source === 'ml' || reject.source === 'ai' }">{{ reject.sourceLabel }}</span>
      <span class="muted verbatim">{{ reject.reason }}</span>
      <mark v-for="word in keywords" :key="word" class="verbatim">{{ word }}</mark>
      <RouterLink v-if="reject.stage === 'similar'" :to="{ path: '/board', query: { card: reject.kw } }">{{ t("firstCard") }}</RouterLink>
    </div>
    <PostText class="text" :text="reject.text" :terms="[...searched, ...keywords]" />
    <div class="row wrap muted small foot">
      <ChannelName :channel="reject.ch" :fallback="reject.dialogId" />
      <TimeAgo :time="reject.rejectedAt" />
      <SafeLink v-if="reject.link" :to="reject.link">{{ t("original") }}</SafeLink>
      <span v-if="reject.returnReason" class="verbatim">{{ t("returned") }}: {{ reject.returnReason }}</span>
    </div>
    <div class="row controls" @click.capture="dropDoubleTap">
      <span v-if="reject.returned" class="badge good">{{ t("returned") }}</span>
      <IfWritable v-else-if="reject.text">
        <AppButton :icon="Undo2" compact @click="$emit('return')">{{ t("return") }}</AppButton>
      </IfWritable>
      <IfWritable>
        <AppButton variant="ghost" :icon="Trash2" :label="common('delete')" @click="remove" />
      </IfWritable>
    </div>
  </article>
</template>

<style scoped>
article {
  display: grid;
  grid-template: "head controls" "text controls" "foot controls" / minmax(0, 1fr) auto;
  gap: 6px 24px;
}
.head {
  grid-area: head;
  gap: 4px 8px;
}
.text {
  grid-area: text;
}
.foot {
  grid-area: foot;
  gap: 0 12px;
}
.controls {
  grid-area: controls;
  align-self: start;
  gap: 4px;
}
.stage {
  gap: 6px;
  color: var(--text);
}
mark {
  padding: 0 5px;
  font-size: 12px;
}

@media (width < 760px) {
  article {
    grid-template-areas: "head head" "text text" "foot controls";
    column-gap: 8px;
  }
}
</style>
