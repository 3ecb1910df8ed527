<script setup lang="ts">
import { computed, reactive } from "vue";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { reloadSession, session } from "@/api/session";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";
import RolesField from "./RolesField.vue";

/** Edits the roles of `user`, or without one adds a user. */
const { user } = defineProps<{ user?: Schemas["User"] }>();
const form = reactive({ login: "", password: "" });
const draft = useDraft("users", () => ({ roles: user?.roles ?? ["pii-viewer"] }));
const locksOut = computed<boolean>(
  () => !!user && user.id === session.me?.userId && (!draft.form.roles.includes("admin") || draft.form.roles.includes("read-only")),
);

async function save(): Promise<unknown> {
  const { roles } = draft.form;
  if (!user) return unwrap(api.POST("/api/users", { body: { ...form, roles } }));
  const path = at({ id: user.id });
  await draft.save((_, seen) => unwrap(api.PATCH("/api/users/{id}", { ...path, ...basedOn(seen), body: { roles } })));
  return reloadSession(); // the roles may be the caller's own
}
</script>

<template>
  <FormDialog
    :title="user ? t('rolesOf', { name: user.login }) : t('addUser')"
    :submit-label="common(user ? 'save' : 'add')"
    :submit="save"
    :draft
  >
    <template v-if="!user">
      <FormField v-slot="field" :label="common('login')" name="login">
        <input v-model.trim="form.login" v-bind="field" class="input" autocomplete="off" autocapitalize="none" required />
      </FormField>
      <FormField v-slot="field" :label="common('password')" name="password" :hint="t('passwordHint')">
        <input v-model="form.password" v-bind="field" class="input" type="password" autocomplete="new-password" minlength="8" required />
      </FormField>
    </template>
    <RolesField v-model="draft.form.roles" />
    <p v-if="locksOut" class="note warn">{{ t("locksOut") }}</p>
  </FormDialog>
</template>
