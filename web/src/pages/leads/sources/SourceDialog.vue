<script setup lang="ts">
import { computed } from "vue";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { isMasked } from "@/api/session";
import { t as common } from "@/i18n/common";
import { formatDuration } from "@/i18n/format";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";

const { source } = defineProps<{ source: Schemas["Source"] }>();
const draft = useDraft("sources", () => ({
  name: source.name,
  intervalSeconds: source.intervalSeconds,
  token: undefined as string | undefined,
}));
const { form } = draft;

const offered = source.kind === "bot" ? [1, 10, 60] : [60, 300, 900, 3600, 6 * 3600, 24 * 3600];
const intervals = computed(() => [...new Set([...offered, source.intervalSeconds, form.intervalSeconds])].sort((a, b) => a - b));

function save(): Promise<void> {
  return draft.save((body, seen) => unwrap(api.PATCH("/api/sources/{id}", { ...at({ id: source.id }), ...basedOn(seen), body })));
}
</script>

<template>
  <FormDialog :title="t('editTitle', { name: source.name })" :submit-label="common('save')" :submit="save" :draft>
    <FormField v-slot="field" :label="common('name')" name="name" :hint="t('nameHint')">
      <input v-model.trim="form.name" v-bind="field" class="input" maxlength="200" :disabled="isMasked(source.name)" />
    </FormField>
    <FormField v-if="source.kind !== 'queue'" v-slot="field" :label="t('interval')" name="intervalSeconds">
      <select v-model="form.intervalSeconds" v-bind="field" class="input">
        <option v-for="seconds in intervals" :key="seconds" :value="seconds">{{ formatDuration(seconds * 1000) }}</option>
      </select>
    </FormField>
    <FormField v-if="source.kind === 'bot'" v-slot="field" :label="t('token')" name="token" :hint="t('tokenKept')">
      <input v-model.trim="form.token" v-bind="field" class="input" type="password" autocomplete="off" />
    </FormField>
  </FormDialog>
</template>
