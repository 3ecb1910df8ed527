<script setup lang="ts">
import { onMounted, ref, useTemplateRef, watchEffect } from "vue";
import { useAction } from "@/api/action";
import { logIn } from "@/api/session";
import { locale } from "@/i18n";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";
import { languages } from "./preferences";

const login = ref("");
const password = ref("");
const submit = useAction(() => logIn(login.value.trim(), password.value));

const first = useTemplateRef<HTMLInputElement>("first");
onMounted(() => first.value?.focus());
watchEffect(() => (document.title = t("logInTitle")));
</script>

<template>
  <main class="stack loose">
    <img src="/favicon.svg" alt="" width="44" height="44" />
    <h1>{{ t("logInTitle") }}</h1>
    <form class="panel stack" @submit.prevent="submit.run()">
      <FormField v-slot="field" :label="common('login')">
        <input ref="first" v-model="login" v-bind="field" class="input" autocomplete="username" autocapitalize="none" required />
      </FormField>
      <FormField v-slot="field" :label="common('password')">
        <input v-model="password" v-bind="field" class="input" type="password" autocomplete="current-password" required />
      </FormField>
      <ErrorNote :error="submit.error" />
      <AppButton type="submit" variant="primary" :busy="submit.busy">{{ t("logIn") }}</AppButton>
    </form>
    <p class="muted small">{{ t("firstPassword") }} <code>sluice user passwd admin</code></p>
    <div class="row">
      <template v-for="(name, id) in languages" :key="id">
        <AppButton v-if="id !== locale" variant="ghost" :lang="id" @click="locale = id">{{ name }}</AppButton>
      </template>
      <AppButton variant="ghost" @click="$router.push('/operator')">{{ t("operator") }}</AppButton>
    </div>
  </main>
</template>

<style scoped>
main {
  --control: 36px;
  align-items: center;
  width: min(360px, 100% - 32px);
  margin: auto;
  padding: 24px 0 6vh;
}
h1 {
  margin-top: -8px;
  font-size: 20px;
  letter-spacing: -0.02em;
}
form {
  width: 100%;
  padding: 24px;
  box-shadow: var(--shadow);
}
p {
  text-align: center;
}
code {
  white-space: nowrap;
}
</style>
