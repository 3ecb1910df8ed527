<script setup lang="ts">
import { X } from "@lucide/vue";
import { computed, ref } from "vue";
import { t } from "@/i18n/common";
import FormField from "./FormField.vue";

defineProps<{ label: string; hint?: string }>();
const words = defineModel<string[]>({ required: true });
const typed = ref("");

// A long list shows its end, where new words go.
const shownAtFirst = 12;
const expanded = ref(false);
const hidden = computed<number>(() => (expanded.value || words.value.length < 2 * shownAtFirst ? 0 : words.value.length - shownAtFirst));

function add(text: string): void {
  const added = text
    .split(/[,\n]/)
    .map((word) => word.trim())
    .filter(Boolean);
  if (added.length) words.value = [...new Set([...words.value, ...added])];
  typed.value = "";
}

// A one-line field would join the lines of a pasted list.
function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text") ?? "";
  if (!text.includes("\n")) return;
  event.preventDefault();
  add(typed.value + text);
}

function onBackspace(event: KeyboardEvent): void {
  if (!typed.value && !event.repeat) words.value = words.value.slice(0, -1);
}
</script>

<template>
  <FormField v-slot="field" :label :hint>
    <div class="input words">
      <button v-if="hidden" type="button" class="more" @click="expanded = true">{{ t("showMore", hidden) }}</button>
      <span v-for="word in words.slice(hidden)" :key="word" class="word">
        <span class="truncate">{{ word }}</span>
        <button type="button" :aria-label="t('remove', { name: word })" @click="words = words.filter((other) => other !== word)">
          <X />
        </button>
      </span>
      <input
        v-model="typed"
        v-bind="field"
        :placeholder="t('typeAndEnter')"
        autocomplete="off"
        enterkeyhint="enter"
        @keydown.enter.prevent="add(typed)"
        @keydown.backspace="onBackspace"
        @paste="onPaste"
        @blur="add(typed)"
      />
    </div>
  </FormField>
</template>

<style scoped>
.words {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
  padding: 3px;
}
.word {
  display: inline-flex;
  align-items: center;
  max-width: 100%;
  padding-left: 7px;
  border-radius: 4px;
  background: var(--hover);
}
.more {
  padding: 0 7px;
  color: var(--accent);
  font-weight: 500;
}
.word button {
  display: grid;
  flex: none;
  place-items: center;
  width: 22px;
  height: 22px;
  color: var(--muted);
}
.word button:hover {
  color: var(--danger);
}
button svg.lucide {
  width: 12px;
  height: 12px;
}
input {
  flex: 1;
  min-width: 180px;
  padding: 1px 6px;
  border: 0;
  outline: 0;
  background: none;
}
input::placeholder {
  color: var(--muted);
}
</style>
