<script setup lang="ts">
import { computed } from "vue";
import { seesContacts } from "@/api/session";
import FormField from "@/ui/FormField.vue";
import SwitchField from "@/ui/SwitchField.vue";
import WordsField from "@/ui/WordsField.vue";
import CurrencyField from "./CurrencyField.vue";
import { settingsDraft } from "./draft";
import { hintOf, labelOf, type SettingName, type Settings } from "./fields";
import { t } from "./messages";

const { name, saved } = defineProps<{ name: SettingName; saved: Settings }>();
const value = computed<Settings[SettingName]>({
  get: () => ({ ...saved, ...settingsDraft.changes })[name],
  set: (next) => Object.assign(settingsDraft.form, { [name]: name === "minBudget" && next === "" ? null : next }),
});
const currency = computed<string>(() => settingsDraft.changes.targetCurrency ?? saved.targetCurrency);
const texts = computed<{ label: string; hint: string }>(() => ({ label: labelOf(name), hint: hintOf(name, { currency: currency.value }) }));
</script>

<template>
  <SwitchField v-if="typeof value === 'boolean'" v-model="value" v-bind="texts" />
  <FormField v-else-if="name === 'blockedAuthors' && !seesContacts" v-slot="field" :label="texts.label" :hint="t('authorsHidden')">
    <input v-bind="field" class="input" :value="saved.blockedAuthors.join(', ')" readonly />
  </FormField>
  <WordsField v-else-if="Array.isArray(value)" v-model="value" v-bind="texts" />
  <CurrencyField v-else-if="name === 'targetCurrency' && typeof value === 'string'" v-model="value" v-bind="texts" />
  <FormField v-else v-slot="field" v-bind="texts" :name inline>
    <select v-if="name === 'wantedType'" v-model="value" v-bind="field" class="input fit">
      <option v-for="kind in ['both', 'hire', 'order'] as const" :key="kind" :value="kind">{{ t(kind) }}</option>
    </select>
    <input v-else-if="name === 'minBudget'" v-model="value" v-bind="field" class="input sum" type="number" min="0" step="any" />
    <input v-else v-model="value" v-bind="field" class="input short" type="number" min="0" />
  </FormField>
</template>

<style scoped>
.sum {
  width: 120px;
}
</style>
