<script setup lang="ts">
import { reactive } from "vue";
import { useAction } from "@/api/action";
import { api, unwrap } from "@/api/client";
import { logIn, session } from "@/api/session";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import FormField from "@/ui/FormField.vue";
import PageSection from "@/ui/PageSection.vue";
import { toast } from "@/ui/toast";
import { t } from "./messages";
import RoleBadges from "./RoleBadges.vue";

const form = reactive({ currentPassword: "", newPassword: "" });

const change = useAction(async () => {
  await unwrap(api.POST("/api/auth/password", { body: form }));
  await logIn(session.me?.login ?? "", form.newPassword); // the change ended this session too
  form.currentPassword = form.newPassword = "";
  toast(t("passwordChanged"));
});
</script>

<template>
  <dl v-if="session.me" class="panel padded facts">
    <dt>{{ common("login") }}</dt>
    <dd>{{ session.me.login }}</dd>
    <dt>{{ t("roles") }}</dt>
    <dd><RoleBadges :roles="session.me.roles" /></dd>
    <dt>{{ t("tenant") }}</dt>
    <dd>{{ session.me.tenantName }}</dd>
    <dt>{{ t("accountId") }}</dt>
    <dd class="mono">{{ session.me.accountId }}</dd>
  </dl>
  <PageSection v-if="session.me?.method === 'password'" :title="t('changePassword')" :hint="t('changePasswordHint')">
    <form class="panel padded stack" @submit.prevent="change.run()">
      <input :value="session.me?.login" autocomplete="username" hidden />
      <div class="pair">
        <FormField v-slot="field" :label="t('currentPassword')" name="currentPassword">
          <input v-model="form.currentPassword" v-bind="field" class="input" type="password" autocomplete="current-password" required />
        </FormField>
        <FormField v-slot="field" :label="t('newPassword')" name="newPassword" :hint="t('passwordHint')">
          <input
            v-model="form.newPassword"
            v-bind="field"
            class="input"
            type="password"
            autocomplete="new-password"
            minlength="8"
            required
          />
        </FormField>
      </div>
      <ErrorNote :error="change.error" />
      <div>
        <AppButton type="submit" variant="primary" :busy="change.busy">{{ t("changePassword") }}</AppButton>
      </div>
    </form>
  </PageSection>
</template>
