<script setup lang="ts">
import { ref, watch } from "vue";
import { t } from "@/i18n/common";
import { confirmation } from "./confirm";
import FormDialog from "./FormDialog.vue";
import FormField from "./FormField.vue";

const typed = ref("");
watch(confirmation, () => (typed.value = ""));
</script>

<template>
  <FormDialog
    v-if="confirmation"
    :title="confirmation.title"
    :submit-label="confirmation.label"
    :submit="confirmation.run"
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
