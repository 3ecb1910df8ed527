<script setup lang="ts">
import { useAction } from "@/api/action";
import { api, at, unwrap } from "@/api/client";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { useBoard } from "./board";
import type { Card } from "./columns";
import { t } from "./messages";

const { card } = defineProps<{ card: Card }>();
const { drafts } = useBoard();

const add = useAction(async () => {
  const { id } = card;
  const text = drafts.value[id] ?? "";
  await unwrap(api.POST("/api/leads/{id}/comments", { ...at({ id }), body: { text } }));
  // What was typed while it was on its way stays.
  const { [id]: typed = "", ...others } = drafts.value;
  const rest = typed.startsWith(text) ? typed.slice(text.length).trimStart() : typed;
  drafts.value = rest ? { ...others, [id]: rest } : others;
});
</script>

<template>
  <PageSection :title="t('comments')">
    <div v-for="comment in card.comments" :key="comment.id">
      <div class="row small">
        <strong>{{ comment.by }}</strong><TimeAgo class="muted" :time="comment.at" />
      </div>
      <p class="verbatim">{{ comment.text }}</p>
    </div>
    <IfWritable>
      <form class="stack tight" @submit.prevent="add.run()">
        <textarea
          v-model="drafts[card.id]"
          class="input"
          rows="2"
          :placeholder="t('commentHint')"
          :aria-label="t('commentHint')"
          @keydown.ctrl.enter="add.run()"
          @keydown.meta.enter="add.run()"
          @keydown.esc="($event.target as HTMLElement).blur()"
        />
        <ErrorNote :error="add.error" />
        <AppButton v-if="drafts[card.id]?.trim()" class="push" type="submit" :busy="add.busy">{{ t("comment") }}</AppButton>
      </form>
    </IfWritable>
  </PageSection>
</template>
