<script setup lang="ts">
import { SearchX } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, ref, watch } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { useUrlState } from "@/lib/url";
import EmptyState from "@/ui/EmptyState.vue";
import LoadState from "@/ui/LoadState.vue";
import PageSteps from "@/ui/PageSteps.vue";
import SearchBox from "@/ui/SearchBox.vue";
import LimitsDialog from "./LimitsDialog.vue";
import { t } from "./messages";
import TenantDialog from "./TenantDialog.vue";
import TenantRow from "./TenantRow.vue";
import { asOperator } from "./token";

type Tenant = Schemas["Tenant"];

const pageSize = 50;
const filter = useUrlState().param("q");
const offset = ref(0);
const opened = ref<Tenant>();
const limited = ref<Tenant>();
const { data, error } = useQuery({ queryKey: ["tenants"], queryFn: () => unwrap(api.GET("/admin/tenants", asOperator())), gcTime: 0 });

const found = computed<Tenant[]>(() => {
  const wanted = filter.value.trim().toLowerCase();
  return (
    data.value?.items.filter((tenant) =>
      [tenant.name, tenant.email, tenant.account_id, tenant.id].join(" ").toLowerCase().includes(wanted),
    ) ?? []
  );
});
watch(
  () => found.value.length,
  () => (offset.value = 0),
);
</script>

<template>
  <div class="stack">
    <div class="row"><SearchBox v-model="filter" :label="t('filter')" /></div>
    <LoadState v-if="!data" :error />
    <EmptyState v-else-if="found.length === 0" :icon="SearchX" :title="filter ? common('nothingFound') : t('none')" />
    <template v-else>
      <div class="panel">
        <table class="table">
          <thead>
            <tr>
              <th>{{ common("name") }}</th>
              <th class="wide-only">{{ t("accountId") }}</th>
              <th class="numeric">{{ t("storage") }}</th>
              <th class="numeric">{{ t("rate") }}</th>
              <th class="wide-only">{{ t("created") }}</th>
              <td class="controls" />
            </tr>
          </thead>
          <tbody>
            <TenantRow
              v-for="tenant in found.slice(offset, offset + pageSize)"
              :key="tenant.id"
              :tenant
              @open="opened = tenant"
              @limit="limited = tenant"
            />
          </tbody>
        </table>
      </div>
      <PageSteps
        :has-previous="offset > 0"
        :has-next="offset + pageSize < found.length"
        @previous="offset -= pageSize"
        @next="offset += pageSize"
      >
        {{ common("range", { from: offset + 1, to: Math.min(offset + pageSize, found.length), total: found.length }) }}
      </PageSteps>
    </template>
    <TenantDialog v-if="opened" :tenant="opened" @close="opened = undefined" />
    <LimitsDialog v-if="limited" :tenant="limited" @close="limited = undefined" />
  </div>
</template>

<style scoped>
.table :deep(:is(.mono, .controls)) {
  white-space: nowrap;
}

/* A phone has no room for four columns, so the figures go under the name. */
@media (width < 760px) {
  .table :deep(tr) {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 52px 88px;
  }
  .table :deep(tr > :first-child) {
    grid-column: span 2;
    padding-bottom: 0;
  }
  .table :deep(.controls) {
    grid-area: 1 / 3;
    width: auto;
  }
  .table :deep(.numeric) {
    text-align: left;
    white-space: normal;
  }
  .table :deep(.numeric + .numeric) {
    grid-column: span 2;
  }
}
</style>
