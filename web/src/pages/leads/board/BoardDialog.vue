<script setup lang="ts">
import { computed, ref } from "vue";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { useSettings } from "@/api/settings";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { useLabels } from "@/ui/labels";
import SwitchField from "@/ui/SwitchField.vue";
import WordsField from "@/ui/WordsField.vue";
import { useBoard } from "./board";
import { payPeriods, workFormats } from "./facts";
import { t } from "./messages";
import RulePreview from "./RulePreview.vue";

/** Edits `board`, or without one creates a board. */
const { board } = defineProps<{ board?: Schemas["Board"] }>();
const { data: settings } = useSettings();
const { refile } = useBoard();

const noRules: Required<Schemas["BoardRules"]> = {
  ...{ keywords: [], exclude: [], stack: [], levels: [], workFormats: [], locations: [], channels: [] },
  ...{ type: "", minBudget: null, minBudgetPeriod: "month", keepUnstatedPay: false },
};
const saved = computed(() => ({
  name: board?.name ?? "",
  color: board?.color ?? "#6366f1",
  autoFile: board?.autoFile ?? true,
  ...noRules,
  ...board?.rules,
}));
const draft = useDraft("boards", () => saved.value);
const { form } = draft;
useLabels(() =>
  Object.fromEntries(
    (["keywords", "exclude", "stack", "levels", "locations", "channels", "workFormats", "keepUnstatedPay", "autoFile"] as const).flatMap(
      (name) => [
        [name, t(name)],
        [`rules.${name}`, t(name)],
      ],
    ),
  ),
);

/** Parts the board's own fields from its rules. */
function split({ name, color, autoFile, ...rules }: Partial<typeof saved.value>): [Schemas["BoardChange"], Schemas["BoardRules"]] {
  return [{ name, color, autoFile }, rules];
}

// Without a sum, its period and its exception are no rules.
const noPayRule = { minBudget: null, minBudgetPeriod: "", keepUnstatedPay: false };
const rules = computed<Schemas["BoardRules"]>(() => ({
  ...split({ ...saved.value, ...draft.changes })[1],
  ...(!form.minBudget && noPayRule),
}));
const rulesChanged = computed<boolean>(() => Object.keys(split(draft.changes)[1]).length > 0);

/** How many of the inbox's cards the rules would take. They are taken by default only if the rules are new. */
const takes = ref({ count: 0, complete: true });
const choice = ref<boolean>();
const taking = computed<boolean>({ get: () => choice.value ?? rulesChanged.value, set: (on) => (choice.value = on) });

async function save(): Promise<void> {
  const take = taking.value && takes.value.count > 0;
  let id = board?.id ?? "";
  if (board) {
    // The server replaces the rules whole, so a change of one is based on all.
    await draft.save((changes, seen) => {
      const body = { ...split(changes)[0], ...(rulesChanged.value && { rules: rules.value }) };
      const basis = { ...split(seen)[0], ...(rulesChanged.value && { rules: { ...board.rules, ...split(seen)[1] } }) };
      return unwrap(api.PATCH("/api/boards/{id}", { ...at({ id }), ...basedOn(basis), body }));
    });
  } else {
    ({ id } = await unwrap(api.POST("/api/boards", { body: { ...split({ ...saved.value, ...draft.changes })[0], rules: rules.value } })));
  }
  if (take) refile(() => unwrap(api.POST("/api/boards/{id}/take", at({ id }))));
}
</script>

<template>
  <FormDialog :title="t(board ? 'editBoard' : 'newBoard')" :submit-label="common(board ? 'save' : 'create')" :submit="save" :draft wide>
    <div class="halves">
      <div class="stack">
        <div class="row">
          <FormField v-slot="field" class="grow" name="name" :label="common('name')"
            ><input v-model="form.name" v-bind="field" class="input" required
          /></FormField>
          <FormField v-slot="field" name="color" :label="t('color')"
            ><input v-model="form.color" v-bind="field" class="input color" type="color"
          /></FormField>
        </div>
        <WordsField v-for="rule in ['keywords', 'exclude', 'stack'] as const" :key="rule" v-model="form[rule]" :label="t(rule)" />
        <div class="pair">
          <WordsField v-for="rule in ['levels', 'locations', 'channels'] as const" :key="rule" v-model="form[rule]" :label="t(rule)" />
          <FormField v-slot="field" name="type" :label="t('type')">
            <select v-model="form.type" v-bind="field" class="input">
              <option :value="saved.type === 'both' ? 'both' : ''">{{ t("anyType") }}</option>
              <option value="hire">{{ t("hire") }}</option>
              <option value="order">{{ t("order") }}</option>
            </select>
          </FormField>
        </div>
        <fieldset>
          <legend>{{ t("workFormats") }}</legend>
          <div class="row wrap formats">
            <label v-for="format in workFormats" :key="format" class="row"
              ><input v-model="form.workFormats" type="checkbox" :value="format" />{{ t(format) }}</label
            >
          </div>
        </fieldset>
        <div class="row">
          <FormField v-slot="field" class="grow" name="minBudget" :label="t('minBudget', { currency: settings?.targetCurrency ?? '' })">
            <input v-model="form.minBudget" v-bind="field" class="input" type="number" min="0" step="any" />
          </FormField>
          <FormField v-slot="field" name="minBudgetPeriod" :label="t('minBudgetPeriod')">
            <select v-model="form.minBudgetPeriod" v-bind="field" class="input">
              <option v-for="(label, period) in payPeriods" :key="period" :value="period">{{ t(label) }}</option>
            </select>
          </FormField>
        </div>
        <SwitchField v-if="form.minBudget" v-model="form.keepUnstatedPay" :label="t('keepUnstatedPay')" />
        <SwitchField v-model="form.autoFile" :label="t('autoFile')" :hint="t('autoFileHint')" />
        <SwitchField
          v-if="takes.count"
          v-model="taking"
          :label="t('takeStored', takes.count)"
          :hint="takes.complete ? undefined : t('andOlder')"
        />
      </div>
      <RulePreview :board-id="board?.id" :rules @takes="takes = $event" />
    </div>
  </FormDialog>
</template>

<style scoped>
.halves {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(280px, 1fr));
  gap: 20px;
}
fieldset {
  min-width: 0;
  margin: 0;
  padding: 0;
  border: 0;
}
legend {
  padding: 0 0 4px;
  font-weight: 500;
}
.formats {
  gap: 4px 20px;
}
.color {
  display: block;
  width: 48px;
  height: var(--control);
  padding: 1px 3px;
}
</style>
