<script setup lang="ts">
import { useQuery } from "@tanstack/vue-query";
import { api, unwrap } from "@/api/client";
import { isAdmin } from "@/api/session";
import { t as common } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import IfWritable from "@/ui/IfWritable.vue";
import LoadState from "@/ui/LoadState.vue";
import { t } from "./messages";

const { data: status, error } = useQuery({ queryKey: ["model"], queryFn: () => unwrap(api.GET("/api/ml/status")) });

function forget(): void {
  confirm({ title: t("forgetTitle"), text: common("irreversible"), label: t("forget"), run: () => unwrap(api.POST("/api/ml/reset")) });
}
</script>

<template>
  <LoadState v-if="!status" :error />
  <div v-else class="padded stack">
    <dl class="facts">
      <dt>{{ t("status") }}</dt>
      <dd>
        <span class="badge" :class="status.ready ? 'good' : 'warn'">{{ t(status.ready ? "ready" : "untrained") }}</span>
      </dd>
      <template v-if="status.spamMode !== 'learning'">
        <dt>{{ t("spamMode") }}</dt>
        <dd>
          <span class="badge" :class="status.spamMode === 'refuses' ? 'good' : 'warn'">{{ t(status.spamMode) }}</span>
        </dd>
      </template>
      <template v-for="count in ['examples', 'mlDecisions', 'llmDecisions'] as const" :key="count">
        <dt>{{ t(count) }}</dt>
        <dd class="numeric">{{ formatNumber(status[count]) }}</dd>
      </template>
      <dt>{{ t("localDecisions") }}</dt>
      <dd class="numeric">{{ formatNumber(status.aiDecisions - status.llmDecisions) }}</dd>
    </dl>
    <p v-if="!status.ready" class="muted small">{{ t("untrainedText") }}</p>
    <p v-else-if="status.spamMode === 'flags'" class="muted small">
      {{ t(status.mistaken ? "flagsMistaken" : "flagsUnsure", { mistaken: status.mistaken, checked: status.checked }) }}
    </p>
    <IfWritable>
      <div v-if="isAdmin && status.examples">
        <AppButton @click="forget">{{ t("forget") }}</AppButton>
      </div>
    </IfWritable>
  </div>
</template>
