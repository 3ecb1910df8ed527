<script setup lang="ts">
import { ref } from "vue";
import { api, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { toast } from "@/ui/toast";
import { t } from "./messages";

const token = ref("");

async function add(): Promise<void> {
  const [bot] = (await unwrap(api.POST("/api/sources", { body: { token: token.value } }))).items;
  toast(bot?.outcome === "exists" ? t("existed", { names: bot.source?.name ?? bot.input }) : t("added", 1));
}
</script>

<template>
  <FormDialog :title="t('addBot')" :submit-label="common('add')" :submit="add">
    <p class="muted">{{ t("botText") }}</p>
    <FormField v-slot="field" :label="t('token')" name="token" :hint="t('tokenHint')">
      <input v-model.trim="token" v-bind="field" class="input" type="password" autocomplete="off" required />
    </FormField>
  </FormDialog>
</template>
