<script setup lang="ts">
import { nextTick, reactive } from "vue";
import { useRouter } from "vue-router";
import { api, at, isStale, type Schemas, unwrap } from "@/api/client";
import { refresh } from "@/api/queries";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { toast } from "@/ui/toast";
import { t } from "./messages";
import { indented, latestOf, pathOf, seenVersions, type Subject, typeName } from "./schemas";

/** With `subject`, it registers its next version, starting from the text of `base`. */
const { subject, base } = defineProps<{ subject?: Subject; base?: Schemas["SchemaVersion"] }>();
const emit = defineEmits<{ close: [] }>();
const router = useRouter();
const form = reactive({ subject: base?.subject ?? "", type: base?.schemaType ?? "AVRO", text: indented(base?.schema ?? "") });
const isNew = !subject;
const mark = '"pii": true';
const samples: Record<string, string> = {
  AVRO: '{"type":"record","name":"Order","fields":[{"name":"id","type":"long"}]}',
  JSON: '{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}',
};

const references = base?.references;
let seen = subject;

async function register(): Promise<void> {
  const body = { schema: form.text, schemaType: form.type, references };
  const options = { ...at({ subject: form.subject }), ...seenVersions(seen), body };
  const { version } = await unwrap(api.POST("/api/registry/subjects/{subject}/versions", options)).catch(catchUp);
  // The registry answers with the version that has this schema already, and adds none.
  if (seen?.versions.some((known) => known.version === version)) {
    const latest = latestOf(seen).version;
    throw new Error(version === latest ? t("unchanged", { version }) : t("olderVersion", { version, latest }));
  }
  toast(t("registered", { version }));
  await refresh("schemas");
  await router.push(pathOf(form.subject));
}

async function catchUp(error: unknown): Promise<never> {
  if (!isStale(error)) throw error;
  await refresh("schemas");
  await nextTick();
  seen = subject;
  throw new Error(subject ? t("overtaken", { latest: latestOf(subject).version }) : t("subjectGone"));
}
</script>

<template>
  <FormDialog :title="t(isNew ? 'newSubject' : 'newVersion')" :submit-label="t('register')" :submit="register" wide @close="emit('close')">
    <div class="pair">
      <FormField v-slot="field" :label="t('subject')">
        <input v-model.trim="form.subject" v-bind="field" class="input" maxlength="255" required :readonly="!isNew" />
      </FormField>
      <FormField v-slot="field" :label="t('format')">
        <select v-model="form.type" v-bind="field" class="input">
          <option v-for="(_, type) in samples" :key="type" :value="type">{{ typeName(type) }}</option>
        </select>
      </FormField>
    </div>
    <FormField v-slot="field" :label="t('schema')" :hint="t('schemaHint', { mark })">
      <textarea
        v-model="form.text"
        v-bind="field"
        class="input mono"
        rows="14"
        spellcheck="false"
        required
        :placeholder="indented(samples[form.type] ?? '')"
      />
    </FormField>
  </FormDialog>
</template>
