<script setup lang="ts">
import { t } from "@/i18n/common";
import FormField from "./FormField.vue";

/** Where an alert or an alarm goes. With `hasToken`, the server has one already. */
defineProps<{ kind: "telegram" | "webhook"; hasToken?: boolean }>();
const botToken = defineModel<string>("botToken");
const chatId = defineModel<string>("chatId");
const url = defineModel<string>("url");
</script>

<template>
  <div v-if="kind === 'telegram'" class="pair">
    <FormField v-slot="field" :label="t('botToken')" name="botToken" :hint="t(hasToken ? 'botTokenKept' : 'botTokenHint')">
      <input v-model.trim="botToken" v-bind="field" class="input" type="password" autocomplete="new-password" :required="!hasToken" />
    </FormField>
    <FormField v-slot="field" :label="t('chatId')" name="chatId" :hint="t('chatIdHint')">
      <input v-model.trim="chatId" v-bind="field" class="input" autocapitalize="none" autocomplete="off" required />
    </FormField>
  </div>
  <FormField v-else v-slot="field" :label="t('webhookUrl')" name="url">
    <input v-model.trim="url" v-bind="field" class="input" type="url" placeholder="https://" required />
  </FormField>
</template>
