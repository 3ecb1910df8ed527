<script setup lang="ts">
import { Download, Gauge, Pause, Play, ScrollText, Trash2 } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed } from "vue";
import { attempt } from "@/api/action";
import { api, at, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { formatBytes, formatNumber } from "@/i18n/format";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import type { MenuItem } from "@/ui/menu";
import TimeAgo from "@/ui/TimeAgo.vue";
import { toast } from "@/ui/toast";
import { t } from "./messages";
import { asOperator, download } from "./token";

const { tenant } = defineProps<{ tenant: Schemas["Tenant"] }>();
const emit = defineEmits<{ open: []; limit: [] }>();
const path = { ...at({ id: tenant.id }), ...asOperator() };

const { data: stats } = useQuery({
  queryKey: ["tenantStats", tenant.id],
  queryFn: () => unwrap(api.GET("/admin/tenants/{id}/stats", path)),
  refetchInterval: 15_000,
  gcTime: 0,
});
const isFull = computed<boolean>(() => tenant.max_bytes > 0 && (stats.value?.stored_bytes ?? 0) >= tenant.max_bytes);

function setSuspended(suspended: boolean): Promise<unknown> {
  return unwrap(api.PATCH("/admin/tenants/{id}", { ...path, body: { suspended } }));
}

function suspend(): void {
  confirm({ title: t("suspendTitle", { name: tenant.name }), text: t("suspendText"), label: t("suspend"), run: () => setSuspended(true) });
}

function save(route: string, ending: string): void {
  toast(t("downloading", { name: tenant.name }));
  void attempt(download(`/admin/tenants/${tenant.id}/${route}`, `sluice-${tenant.account_id}${ending}`));
}

function remove(): void {
  const run = (): Promise<unknown> => unwrap(api.DELETE("/admin/tenants/{id}", path));
  confirm({
    title: `${t("deleteTenant", { name: tenant.name })}?`,
    text: t("deleteText"),
    label: common("delete"),
    typed: tenant.name,
    run,
  });
}

const actions = computed<MenuItem[][]>(() => [
  [
    { label: t("limits"), icon: Gauge, run: () => emit("limit") },
    tenant.suspended
      ? { label: t("resume"), icon: Play, run: () => attempt(setSuspended(false)) }
      : { label: t("suspend"), icon: Pause, run: suspend },
  ],
  [
    { label: t("export"), icon: Download, run: () => save("export", ".json") },
    { label: t("exportAudit"), icon: ScrollText, run: () => save("audit/export.csv", "-audit.csv") },
  ],
]);
</script>

<template>
  <tr>
    <td>
      <button class="name" @click="emit('open')">{{ tenant.name }}</button> <span class="muted">{{ tenant.email }}</span> {{ " "
      }}<span v-if="tenant.suspended" class="badge warn">{{ t("suspended") }}</span>
    </td>
    <td class="mono wide-only">{{ tenant.account_id }}</td>
    <td class="numeric">
      {{ stats ? formatBytes(stats.stored_bytes) : "…" }}
      <span v-if="tenant.max_bytes" class="muted">{{ t("outOf", { limit: formatBytes(tenant.max_bytes) }) }}</span>
      {{ " " }}<span v-if="isFull" class="badge warn">{{ t("full") }}</span>
    </td>
    <td class="numeric">
      {{ stats ? formatNumber(stats.rate) : "…" }}
      <span v-if="tenant.max_rate" class="muted">{{ t("outOf", { limit: formatNumber(tenant.max_rate) }) }}</span>
    </td>
    <td class="wide-only muted"><TimeAgo :time="Date.parse(tenant.created_at)" /></td>
    <td class="controls">
      <ActionMenu :label="t('actionsOf', { name: tenant.name })" :groups="actions" looks />
      <AppButton variant="ghost" :icon="Trash2" :label="t('deleteTenant', { name: tenant.name })" @click="remove" />
    </td>
  </tr>
</template>

<style scoped>
.name {
  margin-right: 6px;
  color: var(--accent);
  font-weight: 500;
}
</style>
