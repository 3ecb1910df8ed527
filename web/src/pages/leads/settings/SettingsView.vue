<script setup lang="ts">
import { computed, watchEffect } from "vue";
import { useSettings } from "@/api/settings";
import { useUrlState } from "@/lib/url";
import { useLabels } from "@/ui/labels";
import LoadState from "@/ui/LoadState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import PageSection from "@/ui/PageSection.vue";
import TabLinks from "@/ui/TabLinks.vue";
import AlertsTab from "./alerts/AlertsTab.vue";
import { stored, unsaved } from "./draft";
import { type Section, settingLabels, settingsIn } from "./fields";
import { llmLabels, useLlm } from "./llm/llm";
import LlmPanel from "./llm/LlmPanel.vue";
import { t } from "./messages";
import ModelStatus from "./ModelStatus.vue";
import SaveBar from "./SaveBar.vue";
import SettingField from "./SettingField.vue";
import TryPost from "./TryPost.vue";

const sections: Record<string, Section[]> = {
  filters: ["refusing", "requiredPay"],
  cards: ["currency", "archive", "vocabulary"],
  models: ["learning", "ai"],
};
const tabs = ["filters", "cards", "models", "alerts"] as const;
const asked = useUrlState().param("tab");
const tab = computed<string>(() => tabs.find((id) => id === asked.value) ?? "filters");
const { data: saved, error } = useSettings();
const { data: llm } = useLlm();
watchEffect(() => Object.assign(stored, { settings: saved.value, llm: llm.value }));

// An error may be about a field on another tab.
useLabels(() => ({ ...settingLabels(), ...llmLabels() }));
</script>

<template>
  <PageFrame :title="t('title')">
    <TabLinks :tabs="tabs.map((id) => ({ id, label: t(id) }))" :current="tab" />
    <AlertsTab v-if="tab === 'alerts'" />
    <LoadState v-else-if="!saved" :error />
    <div v-else class="halves">
      <div class="stack loose">
        <PageSection v-for="section in sections[tab]" :key="section" :title="t(section)">
          <div class="panel divided">
            <SettingField v-for="name in settingsIn(section)" :key="name" class="padded" :name :saved />
            <ModelStatus v-if="section === 'learning'" />
          </div>
        </PageSection>
        <LlmPanel v-if="tab === 'models'" />
      </div>
      <TryPost class="beside" />
    </div>
    <SaveBar v-if="unsaved" />
  </PageFrame>
</template>

<style scoped>
.halves {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-items: start;
  gap: 24px;
}

@media (width >= 1050px) {
  .halves {
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  }
  .beside {
    position: sticky;
    top: var(--gutter);
  }
}
</style>
