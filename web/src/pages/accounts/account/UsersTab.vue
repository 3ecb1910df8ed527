<script setup lang="ts">
import { Pencil, Plus, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { ref } from "vue";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { session } from "@/api/session";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import PageSection from "@/ui/PageSection.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { t } from "./messages";
import RoleBadges from "./RoleBadges.vue";
import UserDialog from "./UserDialog.vue";

const { data: users, error } = useQuery({ queryKey: ["users"], queryFn: () => unwrap(api.GET("/api/users")) });
const dialog = ref<{ user?: Schemas["User"] }>();

function remove({ id, login, roles }: Schemas["User"]): void {
  confirm({
    title: `${t("deleteUser", { name: login })}?`,
    text: t("deleteUserText"),
    label: common("delete"),
    run: () => unwrap(api.DELETE("/api/users/{id}", { ...at({ id }), ...basedOn({ roles }) })),
  });
}
</script>

<template>
  <PageSection :title="t('users')" :hint="t('usersHint')">
    <template #actions>
      <IfWritable>
        <AppButton variant="primary" :icon="Plus" compact @click="dialog = {}">{{ t("addUser") }}</AppButton>
      </IfWritable>
    </template>
    <LoadState v-if="!users" :error />
    <div v-else class="panel">
      <table class="table">
        <thead>
          <tr>
            <th>{{ common("login") }}</th>
            <th>{{ t("roles") }}</th>
            <th class="wide-only">{{ common("created") }}</th>
            <td class="controls" />
          </tr>
        </thead>
        <tbody>
          <tr v-for="user in users.items" :key="user.id">
            <td>
              {{ user.login }} <span v-if="user.id === session.me?.userId" class="badge">{{ t("you") }}</span>
            </td>
            <td><RoleBadges :roles="user.roles" /></td>
            <td class="wide-only muted"><TimeAgo :time="user.createdAt" /></td>
            <td class="controls">
              <IfWritable>
                <div class="row">
                  <AppButton variant="ghost" :icon="Pencil" :label="t('rolesOf', { name: user.login })" @click="dialog = { user }" />
                  <AppButton
                    v-if="user.id !== session.me?.userId"
                    variant="ghost"
                    :icon="Trash2"
                    :label="t('deleteUser', { name: user.login })"
                    @click="remove(user)"
                  />
                </div>
              </IfWritable>
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <UserDialog v-if="dialog" :user="users?.items.find(({ id }) => id === dialog?.user?.id) ?? dialog.user" @close="dialog = undefined" />
  </PageSection>
</template>
