<script setup lang="ts">
import { api, at, basedOn, unwrap } from "@/api/client";
import { attempt } from "@/api/action";
import { canWrite } from "@/api/session";
import { t as common } from "@/i18n/common";
import FormField from "@/ui/FormField.vue";
import { toast } from "@/ui/toast";
import { t } from "./messages";
import { type Mode, modes, type Subject } from "./schemas";

/** Sets a subject's mode, or without one the registry's, which is `general`. */
const { subject, general } = defineProps<{ subject?: Subject; general: string }>();

function save(compatibility: string): Promise<unknown> {
  const seen = basedOn({ mode: subject?.mode ?? general });
  if (!subject) return unwrap(api.PUT("/api/registry/config", { ...seen, body: { compatibility } }));
  const path = { ...at({ subject: subject.name }), ...seen };
  if (!compatibility) return unwrap(api.DELETE("/api/registry/config/{subject}", path));
  return unwrap(api.PUT("/api/registry/config/{subject}", { ...path, body: { compatibility } }));
}

async function choose(event: Event): Promise<void> {
  const select = event.target as HTMLSelectElement;
  if (await attempt(save(select.value))) toast(common("saved"));
  else select.value = subject?.mode ?? general;
}
</script>

<template>
  <FormField v-slot="field" :label="t(subject ? 'compatibility' : 'defaultCompatibility')" :hint="t((subject?.mode || general) as Mode)">
    <select v-bind="field" class="input" :value="subject?.mode ?? general" :disabled="!canWrite" @change="choose">
      <option v-if="subject" value="">{{ t("inherited", { mode: general }) }}</option>
      <option v-for="mode in modes" :key="mode">{{ mode }}</option>
    </select>
  </FormField>
</template>

<style scoped>
select {
  max-width: 340px;
}
</style>
