<script setup lang="ts">
import { Lock, Plus, ShieldCheck, Upload } from "@lucide/vue";
import { onUnmounted, ref } from "vue";
import { useAction } from "@/api/action";
import { api, unwrap } from "@/api/client";
import { session } from "@/api/session";
import AppButton from "@/ui/AppButton.vue";
import EmptyState from "@/ui/EmptyState.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import PageFrame from "@/ui/PageFrame.vue";
import ImportDialog from "./ImportDialog.vue";
import { t } from "./messages";
import NewTenantDialog from "./NewTenantDialog.vue";
import TenantTable from "./TenantTable.vue";
import { asOperator, token } from "./token";

const typed = ref("");
const creating = ref(false);
const importing = ref(false);

const unlock = useAction(async () => {
  await unwrap(api.GET("/admin/tenants", asOperator(typed.value)));
  [token.value, typed.value] = [typed.value, ""];
});
onUnmounted(() => (token.value = ""));
</script>

<template>
  <PageFrame :title="t('title')" :parent="session.me ? undefined : { label: 'Sluice', to: '/' }">
    <template v-if="token" #actions>
      <AppButton :icon="Lock" compact @click="token = ''">{{ t("lock") }}</AppButton>
      <AppButton :icon="Upload" compact @click="importing = true">{{ t("importTenant") }}</AppButton>
      <AppButton variant="primary" :icon="Plus" compact @click="creating = true">{{ t("newTenant") }}</AppButton>
    </template>
    <TenantTable v-if="token" />
    <EmptyState v-else :icon="ShieldCheck" :title="t('locked')" :text="t('lockedText')">
      <form class="stack" @submit.prevent="unlock.run()">
        <div class="row">
          <input
            v-model.trim="typed"
            class="input"
            type="password"
            :placeholder="t('token')"
            :aria-label="t('token')"
            pattern="[ -~]+"
            autocomplete="off"
            required
          />
          <AppButton type="submit" variant="primary" :busy="unlock.busy">{{ t("unlock") }}</AppButton>
        </div>
        <ErrorNote :error="unlock.error" />
      </form>
    </EmptyState>
    <NewTenantDialog v-if="creating" @close="creating = false" />
    <ImportDialog v-if="importing" @close="importing = false" />
  </PageFrame>
</template>
