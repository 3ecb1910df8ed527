<script setup lang="ts">
import { ListChecks, LogIn, LogOut } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { ref } from "vue";
import { attempt } from "@/api/action";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { t as common } from "@/i18n/common";
import { formatTime } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import ChatsDialog from "./ChatsDialog.vue";
import { t } from "./messages";
import SignInDialog from "./SignInDialog.vue";
import SignOutDialog from "./SignOutDialog.vue";
import TelegramTerms from "./TelegramTerms.vue";

type Account = Schemas["TelegramAccount"];

const { data: accounts, error } = useQuery({
  queryKey: ["telegramAccounts"],
  queryFn: () => unwrap(api.GET("/api/telegram/accounts")),
  refetchInterval: liveMs,
});
const signingIn = ref(false);
const choosing = ref<Account>();
const signingOut = ref<Account>();

function signedIn(account: Account): void {
  signingIn.value = false;
  if (!account.dialogs) choosing.value = account;
}

const drop = ({ id }: Account): Promise<boolean> => attempt(unwrap(api.DELETE("/api/telegram/accounts/{id}", at({ id }))));
</script>

<template>
  <PageSection class="panel padded" :title="t('title')" :hint="t('hint')">
    <template #actions>
      <IfWritable>
        <AppButton v-if="accounts" :icon="LogIn" @click="signingIn = true">{{ t(accounts.items.length ? "another" : "signIn") }}</AppButton>
      </IfWritable>
    </template>
    <ErrorNote v-if="!accounts" :error />
    <ul v-if="accounts?.items.length" class="stack">
      <li v-for="account in accounts.items" :key="account.id" class="row wrap">
        <template v-if="account.status === 'active' || account.status === 'revoked'">
          <div class="grow who">
            <p class="row wrap">
              <strong>{{ account.name }}</strong>
              <span v-if="account.handle" class="muted">@{{ account.handle }}</span>
              <span class="badge" :class="account.status === 'active' ? 'good' : 'bad'">{{ t(account.status) }}</span>
            </p>
            <p class="muted small">{{ t("reads", account.dialogs) }}</p>
            <p v-if="account.waitUntil" class="small">{{ t("waits", { time: formatTime(account.waitUntil) }) }}</p>
          </div>
          <IfWritable>
            <AppButton v-if="account.status === 'active'" :icon="ListChecks" @click="choosing = account">{{ t("choose") }}</AppButton>
            <AppButton v-else variant="primary" :icon="LogIn" @click="signingIn = true">{{ t("signInAgain") }}</AppButton>
            <AppButton variant="ghost" :icon="LogOut" @click="signingOut = account">{{ t("signOut") }}</AppButton>
          </IfWritable>
        </template>
        <template v-else>
          <p class="grow muted">{{ t("unfinished") }}</p>
          <IfWritable>
            <AppButton variant="ghost" @click="drop(account)">{{ common("delete") }}</AppButton>
          </IfWritable>
        </template>
      </li>
    </ul>
    <details>
      <summary class="muted">{{ t("terms") }}</summary>
      <TelegramTerms />
    </details>
    <SignInDialog v-if="signingIn && accounts" :has-api-id="accounts.hasApiId" @close="signingIn = false" @done="signedIn" />
    <ChatsDialog v-if="choosing" :account="choosing" @close="choosing = undefined" />
    <SignOutDialog v-if="signingOut" :account="signingOut" @close="signingOut = undefined" />
  </PageSection>
</template>

<style scoped>
.who {
  flex-basis: 220px;
}
details[open] summary {
  margin-bottom: 8px;
}
</style>
