<script setup lang="ts">
import type { Conflicts } from "@/api/draft";
import { t } from "@/i18n/common";
import AppButton from "./AppButton.vue";
import { labelFor, wordsFor } from "./labels";

/** Shows what others have made of the fields that the user is editing. */
defineProps<{ draft: Conflicts }>();

function shown(name: string, value: unknown): string {
  if (/^(true|false)$/.test(String(value))) return t(String(value) === "true" ? "on" : "off");
  const items = [value ?? ""].flat().map((item) => (typeof item === "object" ? JSON.stringify(item) : wordsFor(name, String(item))));
  return items.join(", ") || "—";
}
</script>

<template>
  <div v-if="Object.keys(draft.conflicts).length" class="note warn stack tight" role="status">
    <strong>{{ t("changedMeanwhile") }}</strong>
    <ul tabindex="0">
      <li v-for="(value, name) in draft.conflicts" :key="name" class="verbatim">{{ labelFor(name) ?? name }}: {{ shown(name, value) }}</li>
    </ul>
    <div>
      <AppButton @click="draft.discard(Object.keys(draft.conflicts))">{{ t("takeTheirs") }}</AppButton>
    </div>
  </div>
</template>

<style scoped>
ul {
  max-height: 25vh;
  overflow-y: auto;
}
</style>
