<script lang="ts">
import { computed, ref } from "vue";

// Outside the component, so that the same post can be tried on every tab.
const text = ref("");
</script>

<script setup lang="ts">
import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { useDebounced } from "@/lib/debounce";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import PageSection from "@/ui/PageSection.vue";
import { settingsDraft, stored } from "./draft";
import { t } from "./messages";
import PostVerdict from "./PostVerdict.vue";

const settled = useDebounced(() => text.value.trim());
const settings = useDebounced(() => settingsDraft.changes, 300);
const { data: preview, error } = useQuery({
  queryKey: ["preview", settled, settings],
  queryFn: ({ signal }) => unwrap(api.POST("/api/pipeline/preview", { signal, body: { text: settled.value, settings: settings.value } })),
  enabled: () => settled.value !== "",
  placeholderData: keepPreviousData,
  gcTime: 0,
});

/** One for each offer in the post: the cards, and then the rejects. */
const outcomes = computed<Schemas["PreviewOutcome"][]>(() => {
  const cards = preview.value?.verdict === "card" ? preview.value.cards : [];
  return [...cards.map((card) => ({ card, stage: "", stageLabel: "", reason: "", kw: "" })), ...(preview.value?.rejects ?? [])];
});
</script>

<template>
  <PageSection :title="t('tryTitle')">
    <div class="panel padded stack box">
      <textarea v-model="text" class="input" rows="7" :aria-label="t('postText')" :placeholder="t('tryHint')" />
      <div v-if="!text">
        <AppButton @click="text = t('example')">{{ t("useExample") }}</AppButton>
      </div>
      <template v-else-if="settled">
        <ErrorNote :error />
        <strong v-if="outcomes.length > 1">{{ t("digest", outcomes.length) }}</strong>
        <PostVerdict v-for="(outcome, i) in outcomes" :key="i" :outcome />
        <p v-if="Object.keys(settings).length" class="muted small">{{ t("withUnsaved") }}</p>
        <p v-if="settingsDraft.form.aiEnabled && stored.llm?.url" class="muted small">{{ t("withoutLlm") }}</p>
      </template>
    </div>
  </PageSection>
</template>

<style scoped>
.box {
  background: var(--sunken);
}
</style>
