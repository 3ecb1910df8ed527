<script setup lang="ts">
import { Bell, Lock, Plus } from "@lucide/vue";
import { useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { useBoards } from "@/api/boards";
import { api, type Schemas, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { isAdmin } from "@/api/session";
import { t as common } from "@/i18n/common";
import { type Column, columnsOf } from "@/pages/leads/board/columns";
import AppButton from "@/ui/AppButton.vue";
import AppDialog from "@/ui/AppDialog.vue";
import CodeBlock from "@/ui/CodeBlock.vue";
import EmptyState from "@/ui/EmptyState.vue";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import PageSection from "@/ui/PageSection.vue";
import AlertDialog from "./AlertDialog.vue";
import AlertRow from "./AlertRow.vue";
import { t } from "./messages";

const { data: alerts, error } = useQuery({
  queryKey: ["alerts"],
  queryFn: () => unwrap(api.GET("/api/alerts")),
  enabled: isAdmin,
  refetchInterval: liveMs,
});
const { data: boards } = useBoards();
const columns = computed<Column[]>(() => (boards.value ? columnsOf(boards.value) : []).filter(({ id, board }) => board || id === "inbox"));

const editing = ref<{ alert?: Schemas["Alert"] }>();
const secret = ref<string>();
</script>

<template>
  <EmptyState v-if="!isAdmin" :icon="Lock" :title="common('adminOnly')" :text="common('adminOnlyText')" />
  <PageSection v-else :title="t('title')" :hint="t('hint')">
    <template #actions>
      <IfWritable>
        <AppButton variant="primary" :icon="Plus" compact @click="editing = {}">{{ t("add") }}</AppButton>
      </IfWritable>
    </template>
    <LoadState v-if="!alerts" :error />
    <EmptyState v-else-if="alerts.items.length === 0" class="panel" :icon="Bell" :title="t('none')" :text="t('noneText')" />
    <ul v-else class="panel divided">
      <AlertRow
        v-for="alert in alerts.items"
        :key="alert.id"
        :alert
        :column="columns.find(({ id }) => id === alert.col)?.name"
        @edit="editing = { alert }"
        @secret="secret = $event"
      />
    </ul>
    <AlertDialog
      v-if="editing"
      :alert="alerts?.items.find(({ id }) => id === editing?.alert?.id) ?? editing.alert"
      :columns
      @secret="secret = $event"
      @close="editing = undefined"
    />
    <AppDialog v-else-if="secret" :title="t('secret')" @close="secret = undefined">
      <div class="stack">
        <p class="note warn">{{ t("secretText") }}</p>
        <CodeBlock :text="secret" />
      </div>
    </AppDialog>
  </PageSection>
</template>
