<script setup lang="ts">
import { onUnmounted, ref, shallowRef } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import CreatedDialog from "./CreatedDialog.vue";
import { t } from "./messages";
import { asOperator } from "./token";

const emit = defineEmits<{ close: [] }>();
const file = shallowRef<File>();
const imported = ref<Schemas["ImportedTenant"]>();

// Closing the dialog gives the import up, or its key would be shown to nobody.
const leaving = new AbortController();
onUnmounted(() => leaving.abort());

async function upload(): Promise<void> {
  const headers = { ...asOperator().headers, "Content-Type": "application/octet-stream" };
  imported.value = await unwrap(
    api.POST("/admin/tenants/import", { headers, body: "", bodySerializer: () => file.value, signal: leaving.signal }),
  );
}
</script>

<template>
  <CreatedDialog v-if="imported" :created="imported" :notes="imported.notes" @close="emit('close')" />
  <FormDialog v-else :title="t('importTenant')" :submit-label="t('import')" :submit="upload" stays @close="emit('close')">
    <FormField v-slot="field" :label="t('exportFile')" :hint="t('importText')">
      <input v-bind="field" type="file" accept=".json" required @change="file = ($event.target as HTMLInputElement).files?.[0]" />
    </FormField>
  </FormDialog>
</template>

<style scoped>
input {
  width: 100%;
}
</style>
