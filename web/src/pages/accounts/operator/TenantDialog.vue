<script setup lang="ts">
import { useQuery } from "@tanstack/vue-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { formatNumber, formatTime } from "@/i18n/format";
import { t as account } from "@/pages/accounts/account/messages";
import AppDialog from "@/ui/AppDialog.vue";
import LoadState from "@/ui/LoadState.vue";
import { t } from "./messages";
import { asOperator } from "./token";

const { tenant } = defineProps<{ tenant: Schemas["Tenant"] }>();
const dayMs = 86_400_000;

function describeKey({ access_key, name, roles, scope, expires_at }: Schemas["TenantKey"]): string {
  const access = scope ? `${scope.actions.join(", ")}: ${scope.queues.join(", ")}` : roles.join(", ");
  const expiry = expires_at && account("validUntil", { time: formatTime(Date.parse(expires_at)) });
  return [access_key, name, access, expiry].filter(Boolean).join(" · ");
}

const { data, error } = useQuery({
  queryKey: ["tenant", tenant.id],
  async queryFn() {
    const path = { id: tenant.id };
    const from = new Date(Date.now() - dayMs).toISOString();
    const [queues, keys, usage] = await Promise.all([
      unwrap(api.GET("/admin/tenants/{id}/queues", { params: { path }, ...asOperator() })),
      unwrap(api.GET("/admin/tenants/{id}/keys", { params: { path }, ...asOperator() })),
      unwrap(api.GET("/admin/tenants/{id}/usage", { params: { path, query: { from } }, ...asOperator() })),
    ]);
    return {
      queues: queues.items.length,
      waiting: queues.items.reduce((sum, queue) => sum + queue.visible + queue.in_flight + queue.delayed, 0),
      keys: keys.items.map(describeKey),
      requests: usage.items.reduce((sum, row) => sum + row.requests, 0),
    };
  },
  gcTime: 0,
});
</script>

<template>
  <AppDialog :title="tenant.name">
    <LoadState v-if="!data" :error />
    <dl v-else class="facts">
      <dt>ID</dt>
      <dd class="mono">{{ tenant.id }}</dd>
      <dt>{{ t("accountId") }}</dt>
      <dd class="mono">{{ tenant.account_id }}</dd>
      <dt>{{ t("schema") }}</dt>
      <dd class="mono">{{ tenant.schema }}</dd>
      <dt>{{ t("keys") }}</dt>
      <dd class="mono verbatim">{{ data.keys.join("\n") || "—" }}</dd>
      <dt>{{ t("queues") }}</dt>
      <dd>{{ formatNumber(data.queues) }} / {{ tenant.max_queues ? formatNumber(tenant.max_queues) : t("noLimit") }}</dd>
      <dt>{{ t("waiting") }}</dt>
      <dd>{{ formatNumber(data.waiting) }}</dd>
      <dt>{{ t("requests") }}</dt>
      <dd>{{ formatNumber(data.requests) }}</dd>
    </dl>
  </AppDialog>
</template>
