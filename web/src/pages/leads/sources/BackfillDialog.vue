<script setup lang="ts">
import { ref } from "vue";
import { api, at, type Schemas, unwrap } from "@/api/client";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";

const { source } = defineProps<{ source: Schemas["Source"] }>();
const days = ref(60);

const start = (): Promise<unknown> =>
  unwrap(api.POST("/api/sources/{id}/backfill", { ...at({ id: source.id }), body: { days: days.value } }));
</script>

<template>
  <FormDialog :title="t('backfillTitle', { name: source.name })" :submit-label="t('backfillStart')" :submit="start">
    <FormField v-slot="field" :label="t('backfillDays')" name="days" :hint="t('backfillHint')">
      <input v-model="days" v-bind="field" class="input" type="number" min="1" max="36500" required />
    </FormField>
  </FormDialog>
</template>
