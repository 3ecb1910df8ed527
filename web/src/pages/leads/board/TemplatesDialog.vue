<script setup lang="ts">
import { Plus, Trash2 } from "@lucide/vue";
import { computed } from "vue";
import { api, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { useSettings } from "@/api/settings";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { useLabels } from "@/ui/labels";
import { t } from "./messages";
import { blanks } from "./reply";

type Template = Schemas["ReplyTemplate"];

/** `first` is shown while none is saved. */
const { first } = defineProps<{ first: Template[] }>();
const { data: settings } = useSettings();
const draft = useDraft("settings", () => ({ replyTemplates: settings.value?.replyTemplates ?? [] }));
useLabels(() => ({ replyTemplates: t("templates") }));

const templates = computed<Template[]>({
  get: () => (draft.form.replyTemplates.length || draft.changes.replyTemplates ? draft.form.replyTemplates : first),
  set: (all) => (draft.form.replyTemplates = all),
});

function edit(place: number, name: keyof Template, { target }: Event): void {
  templates.value = templates.value.map((one, i) => (i === place ? { ...one, [name]: (target as HTMLInputElement).value } : one));
}

const save = (): Promise<void> => draft.save((body, seen) => unwrap(api.PATCH("/api/settings", { ...basedOn(seen), body })));
</script>

<template>
  <FormDialog :title="t('templates')" :submit-label="common('save')" :submit="save" :draft>
    <p class="muted">{{ t("templatesHint", { blanks: blanks.join(", ") }) }}</p>
    <div v-for="({ name, text }, i) in templates" :key="i" class="panel padded stack tight">
      <FormField v-slot="field" :label="common('name')">
        <div class="row">
          <input v-bind="field" class="input" :value="name" maxlength="200" required @input="edit(i, 'name', $event)" />
          <AppButton variant="ghost" :icon="Trash2" :label="common('remove', { name })" @click="templates = templates.toSpliced(i, 1)" />
        </div>
      </FormField>
      <FormField v-slot="field" :label="t('templateText')">
        <textarea v-bind="field" class="input" rows="4" :value="text" required @input="edit(i, 'text', $event)" />
      </FormField>
    </div>
    <div>
      <AppButton :icon="Plus" @click="templates = [...templates, { name: '', text: '' }]">{{ t("addTemplate") }}</AppButton>
    </div>
  </FormDialog>
</template>
