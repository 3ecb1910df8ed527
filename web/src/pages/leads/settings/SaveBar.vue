<script setup lang="ts">
import { useQuery } from "@tanstack/vue-query";
import { ref } from "vue";
import { useAction } from "@/api/action";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { useDebounced } from "@/lib/debounce";
import AppButton from "@/ui/AppButton.vue";
import AppDialog from "@/ui/AppDialog.vue";
import { confirm } from "@/ui/confirm";
import ConflictNote from "@/ui/ConflictNote.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import IfWritable from "@/ui/IfWritable.vue";
import { toast } from "@/ui/toast";
import { discardAll, leavesKey, llmDraft, saveAll, settingsDraft, unsaved } from "./draft";
import { t as llm } from "./llm/messages";
import { t } from "./messages";

const effects = ["lost", "gained"] as const;
const listed = ref<(typeof effects)[number]>();

const settled = useDebounced(() => settingsDraft.changes, 300);
const { data: trial } = useQuery({
  queryKey: ["settingsTrial", settled],
  queryFn: ({ signal }) => unwrap(api.POST("/api/settings/dry-run", { signal, body: settled.value })),
  enabled: () => Object.keys(settled.value).length > 0,
  gcTime: 0,
});

/** What saving does to the cards and rejects that are stored. */
function expiries(run?: Schemas["SettingsDryRun"]): string[] {
  return (["archives", "purgesRejects"] as const).flatMap((kind) => (run?.[kind] ? t(kind, run[kind]) : []));
}

const save = useAction(async () => {
  await saveAll();
  toast(common("saved"));
});

const check = useAction(async () => {
  save.error = null;
  // The trial on the screen may lag behind the last keystroke.
  const body = settingsDraft.changes;
  const mayExpire = ["autoArchive", "archiveAfterDays", "rejectDays"].some((name) => name in body);
  const losses = mayExpire ? expiries(await unwrap(api.POST("/api/settings/dry-run", { params: { query: { depth: 1 } }, body }))) : [];
  if (leavesKey.value && !llmDraft.form.apiKey) losses.push(llm("dropKeyText"));
  if (losses.length) confirm({ title: t("saveTitle"), text: losses.join(" "), label: t("saveAnyway"), run: () => save.run() });
  else await save.run();
});
</script>

<template>
  <div class="bar stack tight">
    <ConflictNote :draft="settingsDraft" />
    <ConflictNote :draft="llmDraft" />
    <p v-if="expiries(trial).length" class="note warn">{{ expiries(trial).join(" ") }}</p>
    <ErrorNote :error="check.error ?? save.error" />
    <div class="row wrap">
      <strong>{{ t("unsaved", unsaved) }}</strong>
      <template v-for="effect in effects" :key="effect">
        <button v-if="trial?.[effect].total" class="badge" :class="effect === 'lost' ? 'warn' : 'good'" @click="listed = effect">
          {{ t(effect, trial[effect].total) }}
        </button>
      </template>
      <div class="row push">
        <AppButton @click="discardAll">{{ t("discard") }}</AppButton>
        <IfWritable>
          <AppButton variant="primary" :busy="check.busy || save.busy" @click="check.run()">{{ common("save") }}</AppButton>
        </IfWritable>
      </div>
    </div>
    <AppDialog v-if="listed && trial" :title="t(listed, trial[listed].total)" @close="listed = undefined">
      <div class="stack">
        <p class="muted">{{ t(trial.archives ? "onlyNewPostsArchived" : "onlyNewPosts") }}</p>
        <ul class="stack tight">
          <li v-for="post in trial[listed].items" :key="post.id">
            <div class="truncate">{{ post.title }}</div>
            <div class="truncate muted small">{{ post.reason }}</div>
          </li>
        </ul>
      </div>
    </AppDialog>
  </div>
</template>

<style scoped>
.bar {
  position: sticky;
  bottom: var(--gutter);
  padding: 10px 12px 10px 16px;
  border-radius: var(--radius-large);
  background: var(--raised);
  box-shadow: var(--shadow-high);
  animation: rise 0.15s;
}
.badge {
  padding-block: 2px;
  text-decoration: underline dotted;
  text-underline-offset: 3px;
}
</style>
