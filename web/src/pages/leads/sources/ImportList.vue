<script setup lang="ts">
import { Undo2 } from "@lucide/vue";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { formatNumber } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { toast } from "@/ui/toast";
import { progressOf, useImports } from "./imports";
import { t } from "./messages";

const shown = 10;
const tones = { running: "info", done: "good", failed: "bad", undone: "" };
const imports = useImports();

function counts({ read, queued, skipped, cardsMade }: Schemas["Import"]): string {
  return t("importCounts", {
    read: formatNumber(read),
    queued: formatNumber(queued),
    skipped: formatNumber(skipped),
    cards: formatNumber(cardsMade),
  });
}

function undo({ id, name }: Schemas["Import"]): void {
  async function run(): Promise<void> {
    const { cards, kept } = await unwrap(api.POST("/api/pipeline/imports/{id}/undo", at({ id })));
    toast(t("undoneCounts", { cards: formatNumber(cards), kept: formatNumber(kept) }));
  }
  confirm({ title: t("undoTitle", { name: name || t("unnamed") }), text: t("undoText"), label: t("undo"), run });
}
</script>

<template>
  <PageSection v-if="imports.length" :title="t('imports')">
    <ul class="panel divided">
      <li v-for="item in imports.slice(0, shown)" :key="item.id" class="padded stack tight">
        <div class="row">
          <strong class="truncate">{{ item.name || t("unnamed") }}</strong>
          <span class="badge" :class="tones[item.status]">{{ t(item.status) }}</span>
          <TimeAgo class="push muted small" :time="item.startedAt" />
          <IfWritable v-if="item.queued && (item.status === 'done' || item.status === 'failed')">
            <AppButton variant="ghost" :icon="Undo2" :label="t('undoOf', { name: item.name || t('unnamed') })" @click="undo(item)" />
          </IfWritable>
        </div>
        <progress v-if="item.status === 'running'" :value="progressOf(item)" :aria-label="item.name || t('unnamed')" />
        <p class="muted small">{{ counts(item) }}</p>
        <p v-if="item.error" class="problem small">{{ item.error }}</p>
      </li>
    </ul>
  </PageSection>
</template>
