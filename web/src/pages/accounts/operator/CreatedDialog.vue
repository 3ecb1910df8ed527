<script setup lang="ts">
import type { Schemas } from "@/api/client";
import ClientSnippets from "@/pages/accounts/account/ClientSnippets.vue";
import AppDialog from "@/ui/AppDialog.vue";
import { t } from "./messages";

defineProps<{ created: Schemas["CreatedTenant"]; notes?: string[] }>();
const endpoint = location.origin;
</script>

<template>
  <AppDialog :title="t('createdTitle', { name: created.name })" wide>
    <div class="stack">
      <p class="note warn">{{ t("createdText") }}</p>
      <ClientSnippets :credentials="{ accessKey: created.access_key, secretKey: created.secret_key, endpoint }" />
      <p v-for="note in notes" :key="note" class="note" lang="en">{{ note }}</p>
    </div>
  </AppDialog>
</template>
