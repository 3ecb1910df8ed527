<script setup lang="ts">
import { ref, watch } from "vue";
import { isStale } from "@/api/client";
import { t } from "@/i18n/common";
import { confirmation } from "./confirm";
import FormDialog from "./FormDialog.vue";
import FormField from "./FormField.vue";
import { toastError } from "./toast";

const typed = ref("");
watch(confirmation, () => (typed.value = ""));

// A question that was asked of an older state cannot be answered again.
async function run(): Promise<void> {
  await confirmation.value?.run().catch((error: unknown) => {
    if (!isStale(error)) throw error;
    toastError(error);
  });
}
</script>

<template>
  <FormDialog
    v-if="confirmation"
    :title="confirmation.title"
    :submit-label="confirmation.label"
    :submit="run"
    :disabled="typed.trim() !== (confirmation.typed ?? '')"
    danger
    @close="confirmation = undefined"
  >
    <p class="muted">{{ confirmation.text }}</p>
    <FormField v-if="confirmation.typed" v-slot="field" :label="t('typeToConfirm', { name: confirmation.typed })">
      <input v-model="typed" v-bind="field" class="input" autocomplete="off" />
    </FormField>
  </FormDialog>
</template>
