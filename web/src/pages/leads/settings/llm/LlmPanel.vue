<script setup lang="ts">
import { computed } from "vue";
import LoadState from "@/ui/LoadState.vue";
import PageSection from "@/ui/PageSection.vue";
import { useLlm } from "./llm";
import LlmForm from "./LlmForm.vue";
import { t } from "./messages";

const tones = { off: "", untried: "", ready: "good", failing: "bad", waiting: "warn", capped: "warn", resting: "bad" };
const { data: llm, error } = useLlm(true);
const state = computed(() => (llm.value?.state === "ready" && !llm.value.lastSuccessAt ? "untried" : (llm.value?.state ?? "off")));
</script>

<template>
  <PageSection :title="t('title')" :hint="t('hint')">
    <template v-if="llm" #actions>
      <span class="badge" :class="tones[state]">{{ t(state) }}</span>
    </template>
    <LoadState v-if="!llm" :error />
    <LlmForm v-else :llm />
  </PageSection>
</template>
