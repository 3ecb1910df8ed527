<script setup lang="ts">
import { Plus } from "@lucide/vue";
import { computed, reactive } from "vue";
import { api, basedOn, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";
import { readable, type SimpleStatement, withStatement } from "./policy";
import { atQueue, type Queue } from "./queues";

const { queue } = defineProps<{ queue: Queue }>();
const draft = useDraft("queue", () => ({ Policy: queue.attributes.Policy ?? null }));
const text = computed<string>({
  get: () => draft.changes.Policy ?? readable(queue.attributes.Policy),
  set: (typed) => (draft.form.Policy = typed),
});
const statement = reactive<SimpleStatement>({ effect: "Allow", principal: "", actions: ["send"] });

const extended = computed<string | undefined>(() =>
  statement.principal && statement.actions.length ? withStatement(text.value, statement, queue.arn) : undefined,
);

function add(): void {
  if (!extended.value) return;
  text.value = extended.value;
  statement.principal = "";
}

async function save(): Promise<void> {
  if (statement.principal) throw new Error(t("statementPending"));
  const body = { attributes: { Policy: text.value.trim() } };
  await draft.save((_, seen) => unwrap(api.PATCH("/api/queues/{name}", { ...atQueue(queue), ...basedOn({ attributes: seen }), body })));
}
</script>

<template>
  <FormDialog :title="t('editPolicy')" :submit-label="common('save')" :submit="save" :draft wide>
    <div class="panel padded stack">
      <div class="pair">
        <FormField v-slot="field" :label="t('effect')">
          <select v-model="statement.effect" v-bind="field" class="input">
            <option v-for="effect in ['Allow', 'Deny'] as const" :key="effect" :value="effect">{{ t(effect) }}</option>
          </select>
        </FormField>
        <FormField v-slot="field" :label="t('principal')" :hint="t(`principal${statement.effect}`)">
          <input
            v-model.trim="statement.principal"
            v-bind="field"
            class="input"
            autocomplete="off"
            autocapitalize="none"
            @keydown.enter.prevent="add"
          />
        </FormField>
      </div>
      <div class="row wrap">
        <label v-for="action in ['send', 'receive'] as const" :key="action" class="row">
          <input v-model="statement.actions" type="checkbox" :value="action" />{{ t(`${action}Action`) }}
        </label>
        <AppButton class="push" :icon="Plus" :disabled="!extended" @click="add">{{ t("addStatement") }}</AppButton>
      </div>
    </div>
    <FormField v-slot="field" :label="t('policyJson')" name="Policy" :hint="t('policyJsonHint')">
      <textarea v-model="text" v-bind="field" class="input mono" rows="14" spellcheck="false" />
    </FormField>
  </FormDialog>
</template>
