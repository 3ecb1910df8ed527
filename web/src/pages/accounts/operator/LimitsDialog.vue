<script setup lang="ts">
import { reactive } from "vue";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";
import { asOperator } from "./token";

const { tenant } = defineProps<{ tenant: Schemas["Tenant"] }>();
const emit = defineEmits<{ close: [] }>();

const limits = [
  { name: "max_queues", label: "maxQueues", unit: 1 },
  { name: "max_bytes", label: "maxMegabytes", unit: 1_000_000 },
  { name: "max_rate", label: "maxRate", unit: 1 },
] as const;
const form = reactive<Record<string, number | "">>(Object.fromEntries(limits.map(({ name, unit }) => [name, tenant[name] / unit || ""])));

// Only what was edited is sent, so that another operator's change to the rest stands.
function save(): Promise<unknown> {
  const typed = limits.map(({ name, unit }) => [name, Math.round(Number(form[name]) * unit)] as const);
  const body = Object.fromEntries(typed.filter(([name, value]) => value !== tenant[name]));
  return unwrap(api.PATCH("/admin/tenants/{id}", { ...at({ id: tenant.id }), body, ...asOperator() }));
}
</script>

<template>
  <FormDialog :title="t('limitsOf', { name: tenant.name })" :submit-label="common('save')" :submit="save" @close="emit('close')">
    <FormField v-for="{ name, label, unit } in limits" v-slot="field" :key="name" :label="t(label)">
      <input
        v-model="form[name]"
        v-bind="field"
        class="input"
        type="number"
        min="0"
        :step="unit > 1 ? 'any' : 1"
        :placeholder="t('noLimit')"
      />
    </FormField>
    <p class="muted small">{{ t("limitsText") }}</p>
  </FormDialog>
</template>
