<script setup lang="ts">
import { computed, type WritableComputedRef } from "vue";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { isMasked, seesContacts } from "@/api/session";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { useLabels } from "@/ui/labels";
import SwitchField from "@/ui/SwitchField.vue";
import WordsField from "@/ui/WordsField.vue";
import type { Card } from "./columns";
import { payPeriods, workFormats } from "./facts";
import { t } from "./messages";

type Budget = NonNullable<Card["budget"]>;

const { card } = defineProps<{ card: Card }>();
const draft = useDraft("card", () => {
  const { title, summary, company, location, workFormat, stack, levels, budget, contacts, applyUrl, isVacancy, closed } = card;
  return { title, summary, company, location, workFormat, stack, levels, budget, contacts, applyUrl, isVacancy, closed };
});
const { form } = draft;
useLabels(() => ({ budget: t("pay"), stack: t("stack"), levels: t("levels"), contacts: t("contacts"), closed: t("closed") }));

function payPart<Part extends keyof Budget>(part: Part): WritableComputedRef<Budget[Part]> {
  const pay = (): Budget => form.budget ?? { from: null, to: null, cur: "RUB", period: null };
  return computed({
    get: () => pay()[part],
    set: (value) => (form.budget = { ...pay(), [part]: value === "" && part !== "cur" ? null : value }),
  });
}
const [from, to, currency, period] = [payPart("from"), payPart("to"), payPart("cur"), payPart("period")];

const kinds: [RegExp, Schemas["Contact"]["type"]][] = [
  [/^@|\b(t|telegram)\.me\//i, "tg"],
  [/\bwa\.me\//i, "whatsapp"],
  [/linkedin\.com/i, "linkedin"],
  [/@/, "email"],
  [/^[+\d\s()-]+$/, "phone"],
];
const contacts = computed<string[]>({
  get: () => form.contacts.map(({ value }) => value),
  set: (values) =>
    (form.contacts = values.map(
      (value) =>
        form.contacts.find((known) => known.value === value) ?? { type: kinds.find(([mark]) => mark.test(value))?.[1] ?? "site", value },
    )),
});

function save(): Promise<void> {
  return draft.save(({ budget, ...others }, seen) => {
    const pay = budget && (budget.from ?? budget.to) !== null ? { ...budget, cur: budget.cur.trim().toUpperCase() } : null;
    const body = budget === undefined ? others : { ...others, budget: pay };
    return unwrap(api.PATCH("/api/leads/{id}", { ...at({ id: card.id }), ...basedOn(seen), body }));
  });
}
</script>

<template>
  <FormDialog :title="t('correct')" :submit-label="common('save')" :submit="save" :draft wide>
    <p class="muted">{{ t(seesContacts ? "correctHint" : "correctMasked") }}</p>
    <FormField v-slot="field" name="title" :label="t('cardTitle')">
      <input v-model="form.title" v-bind="field" class="input" maxlength="140" required :disabled="isMasked(card.title)" />
    </FormField>
    <div class="pair">
      <FormField v-for="name in ['company', 'location'] as const" :key="name" v-slot="field" :name :label="t(name)">
        <input v-model="form[name]" v-bind="field" class="input" maxlength="100" :disabled="isMasked(card[name])" />
      </FormField>
      <FormField v-slot="field" name="workFormat" :label="t('workFormats')">
        <select v-model="form.workFormat" v-bind="field" class="input">
          <option :value="null">{{ t("unstated") }}</option>
          <option v-for="format in workFormats" :key="format" :value="format">{{ t(format) }}</option>
        </select>
      </FormField>
      <FormField v-slot="field" name="isVacancy" :label="t('type')">
        <select v-model="form.isVacancy" v-bind="field" class="input">
          <option :value="true">{{ t("hire") }}</option>
          <option :value="false">{{ t("order") }}</option>
        </select>
      </FormField>
    </div>
    <div class="pair">
      <FormField v-slot="field" :label="t('payFrom')"
        ><input v-model="from" v-bind="field" class="input" type="number" min="0" step="any"
      /></FormField>
      <FormField v-slot="field" :label="t('payTo')"
        ><input v-model="to" v-bind="field" class="input" type="number" min="0" step="any"
      /></FormField>
      <FormField v-slot="field" :label="t('currency')"><input v-model="currency" v-bind="field" class="input" maxlength="4" /></FormField>
      <FormField v-slot="field" :label="t('minBudgetPeriod')">
        <select v-model="period" v-bind="field" class="input">
          <option :value="null">{{ t("unstated") }}</option>
          <option v-for="(label, name) in payPeriods" :key="name" :value="name">{{ t(label) }}</option>
          <option value="project">{{ t("perProject") }}</option>
        </select>
      </FormField>
    </div>
    <div class="pair">
      <WordsField v-model="form.stack" :label="t('stack')" />
      <WordsField v-model="form.levels" :label="t('levels')" />
    </div>
    <div v-if="seesContacts" class="pair">
      <WordsField v-model="contacts" :label="t('contacts')" />
      <FormField v-slot="field" name="applyUrl" :label="t('apply')"
        ><input v-model="form.applyUrl" v-bind="field" class="input" inputmode="url"
      /></FormField>
    </div>
    <FormField v-slot="field" name="summary" :label="t('summary')">
      <textarea v-model="form.summary" v-bind="field" class="input" rows="5" :disabled="isMasked(card.summary)" />
    </FormField>
    <SwitchField v-model="form.closed" :label="t('closed')" />
  </FormDialog>
</template>
