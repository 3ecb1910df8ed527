<script setup lang="ts">
import { Plus, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { ref } from "vue";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import AppDialog from "@/ui/AppDialog.vue";
import { confirm } from "@/ui/confirm";
import FormDialog from "@/ui/FormDialog.vue";
import LoadState from "@/ui/LoadState.vue";
import PageSection from "@/ui/PageSection.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import ClientSnippets from "./ClientSnippets.vue";
import { t } from "./messages";
import RoleBadges from "./RoleBadges.vue";
import RolesField from "./RolesField.vue";

const { data: keys, error } = useQuery({ queryKey: ["keys"], queryFn: () => unwrap(api.GET("/api/keys")) });
const { data: credentials, isError } = useQuery({
  queryKey: ["credentials"],
  queryFn: () => unwrap(api.GET("/api/credentials")),
  gcTime: 0,
});

const newRoles = ref<string[]>();
const added = ref<Schemas["Credentials"]>();

async function add(): Promise<void> {
  added.value = await unwrap(api.POST("/api/keys", { body: { roles: newRoles.value } }));
}

function revoke(key: string): void {
  confirm({
    title: `${t("revokeKey", { name: key })}?`,
    text: t("revokeText"),
    label: t("revoke"),
    run: () => unwrap(api.DELETE("/api/keys/{key}", at({ key }))),
  });
}
</script>

<template>
  <PageSection :title="t('keys')" :hint="t('keysHint')">
    <template #actions
      ><AppButton variant="primary" :icon="Plus" compact @click="newRoles = []">{{ t("addKey") }}</AppButton></template
    >
    <LoadState v-if="!keys" :error />
    <div v-else class="panel">
      <table class="table">
        <thead>
          <tr>
            <th>{{ t("accessKey") }}</th>
            <th>{{ t("roles") }}</th>
            <th class="wide-only">{{ common("created") }}</th>
            <td class="controls" />
          </tr>
        </thead>
        <tbody>
          <tr v-for="key in keys.items" :key="key.accessKey">
            <td class="mono">{{ key.accessKey }}</td>
            <td><RoleBadges :roles="key.roles" /></td>
            <td class="wide-only muted"><TimeAgo :time="key.createdAt" /></td>
            <td class="controls">
              <AppButton variant="ghost" :icon="Trash2" :label="t('revokeKey', { name: key.accessKey })" @click="revoke(key.accessKey)" />
            </td>
          </tr>
        </tbody>
      </table>
    </div>
  </PageSection>
  <PageSection v-if="credentials && !isError" :title="t('connect')" :hint="t('connectHint')"><ClientSnippets :credentials /></PageSection>

  <FormDialog v-if="newRoles" :title="t('addKey')" :submit-label="common('add')" :submit="add" @close="newRoles = undefined">
    <p class="muted">{{ t("addKeyText") }}</p>
    <RolesField v-model="newRoles" />
  </FormDialog>
  <AppDialog v-else-if="added" :title="t('newKey')" wide @close="added = undefined">
    <div class="stack">
      <p class="note warn">{{ t("newKeyText") }}</p>
      <ClientSnippets :credentials="added" />
    </div>
  </AppDialog>
</template>
