<script setup lang="ts">
import { computed } from "vue";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { locale } from "@/i18n";
import { t as common } from "@/i18n/common";
import type { Column } from "@/pages/leads/board/columns";
import { languages } from "@/shell/preferences";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import ReceiverFields from "@/ui/ReceiverFields.vue";
import { t } from "./messages";

/** Edits `alert`, or without one creates an alert. */
const { alert } = defineProps<{ alert?: Schemas["Alert"]; columns: Column[] }>();
const emit = defineEmits<{ secret: [secret?: string] }>();

const draft = useDraft("alerts", () => ({
  kind: alert?.kind ?? "telegram",
  botToken: undefined as string | undefined,
  chatId: alert?.chatId ?? "",
  url: alert?.url ?? "",
  col: alert?.col ?? "inbox",
  mode: alert?.mode ?? "instant",
  digestAt: alert?.digestAt ?? "09:00",
  quietFrom: alert?.quietFrom ?? "",
  quietTo: alert?.quietTo ?? "",
  timeZone: alert?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  language: alert?.language ?? locale.value,
}));
const { form } = draft;
const zones = computed(() => new Set([alert?.timeZone ?? form.timeZone, "UTC", ...Intl.supportedValuesOf("timeZone")]));

async function save(): Promise<void> {
  if (alert) {
    const path = at({ id: alert.id });
    return draft.save((body, seen) => unwrap(api.PATCH("/api/alerts/{id}", { ...path, ...basedOn(seen), body })));
  }
  const { botToken, chatId, url, ...rest } = form;
  const body = { ...rest, ...(form.kind === "telegram" ? { botToken, chatId } : { url }) };
  emit("secret", (await unwrap(api.POST("/api/alerts", { body }))).secret);
}
</script>

<template>
  <FormDialog :title="t(alert ? 'edit' : 'add')" :submit-label="common(alert ? 'save' : 'create')" :submit="save" :draft>
    <div class="pair">
      <FormField v-slot="field" :label="t('col')" name="col">
        <select v-model="form.col" v-bind="field" class="input">
          <option v-for="{ id, name } in columns" :key="id" :value="id">{{ name }}</option>
        </select>
      </FormField>
      <FormField v-slot="field" :label="t('kind')" name="kind">
        <select v-model="form.kind" v-bind="field" class="input" :disabled="alert !== undefined">
          <option v-for="kind in ['telegram', 'webhook'] as const" :key="kind" :value="kind">{{ t(kind) }}</option>
        </select>
      </FormField>
    </div>
    <ReceiverFields
      v-model:bot-token="form.botToken"
      v-model:chat-id="form.chatId"
      v-model:url="form.url"
      :kind="form.kind"
      :has-token="!!alert"
    />
    <div class="pair">
      <FormField v-slot="field" :label="t('mode')" name="mode">
        <select v-model="form.mode" v-bind="field" class="input">
          <option v-for="mode in ['instant', 'digest'] as const" :key="mode" :value="mode">{{ t(mode) }}</option>
        </select>
      </FormField>
      <FormField v-slot="field" :label="t('digestAt')" name="digestAt">
        <input v-model="form.digestAt" v-bind="field" class="input" type="time" :disabled="form.mode !== 'digest'" required />
      </FormField>
      <FormField v-slot="field" :label="t('quietFrom')" name="quietFrom">
        <input v-model="form.quietFrom" v-bind="field" class="input" type="time" :required="form.quietTo !== ''" />
      </FormField>
      <FormField v-slot="field" :label="t('quietTo')" name="quietTo">
        <input v-model="form.quietTo" v-bind="field" class="input" type="time" :required="form.quietFrom !== ''" />
      </FormField>
      <FormField v-slot="field" :label="t('timeZone')" name="timeZone">
        <select v-model="form.timeZone" v-bind="field" class="input">
          <option v-for="zone in zones" :key="zone">{{ zone }}</option>
        </select>
      </FormField>
      <FormField v-if="form.kind === 'telegram'" v-slot="field" :label="t('language')" name="language">
        <select v-model="form.language" v-bind="field" class="input">
          <option v-for="(name, id) in languages" :key="id" :value="id">{{ name }}</option>
        </select>
      </FormField>
    </div>
  </FormDialog>
</template>
