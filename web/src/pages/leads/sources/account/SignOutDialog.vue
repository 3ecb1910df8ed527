<script setup lang="ts">
import { ref } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import FormDialog from "@/ui/FormDialog.vue";
import { t } from "./messages";

const { account } = defineProps<{ account: Schemas["TelegramAccount"] }>();
const failed = ref(false);
const force = ref(false);

async function signOut(): Promise<void> {
  const params = { path: { id: account.id }, query: { force: force.value } };
  await unwrap(api.DELETE("/api/telegram/accounts/{id}", { params })).catch((error: unknown) => {
    failed.value = true;
    throw error;
  });
}
</script>

<template>
  <FormDialog :title="t('signOutTitle', { name: account.name })" :submit-label="t('signOut')" :submit="signOut" danger>
    <p>{{ t("signOutText") }}</p>
    <label v-if="failed" class="row"><input v-model="force" type="checkbox" />{{ t("force") }}</label>
  </FormDialog>
</template>
