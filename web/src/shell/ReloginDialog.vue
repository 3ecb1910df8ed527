<script setup lang="ts">
import { ref } from "vue";
import { useAction } from "@/api/action";
import { shownTenant } from "@/api/client";
import { logIn, logOut, session } from "@/api/session";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import AppDialog from "@/ui/AppDialog.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";

// The page stays beneath this dialog, so whatever was typed into it is still there afterwards.
const password = ref("");
const submit = useAction(() => logIn(session.me?.login ?? "", password.value));
</script>

<template>
  <AppDialog :title="t(shownTenant.replaced ? 'replaced' : 'expired')" required>
    <form class="stack" @submit.prevent="submit.run()">
      <p class="muted">{{ shownTenant.replaced ? t("replacedText", { name: session.me?.tenantName ?? "" }) : t("expiredText") }}</p>
      <FormField v-slot="field" :label="common('password')" :hint="session.me?.login">
        <input v-model="password" v-bind="field" class="input" type="password" autocomplete="current-password" required />
      </FormField>
      <ErrorNote :error="submit.error" />
      <div class="row">
        <AppButton class="push" @click="logOut">{{ t(shownTenant.replaced ? "toOther" : "logOut") }}</AppButton>
        <AppButton type="submit" variant="primary" :busy="submit.busy">{{ t("logIn") }}</AppButton>
      </div>
    </form>
  </AppDialog>
</template>
