<script setup lang="ts">
import { Bell, BellOff, KeyRound, Pencil, Send, SendHorizontal, Trash2, Webhook } from "@lucide/vue";
import { computed } from "vue";
import { attempt } from "@/api/action";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";
import ActionMenu from "@/ui/ActionMenu.vue";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import IfWritable from "@/ui/IfWritable.vue";
import type { MenuItem } from "@/ui/menu";
import { toast } from "@/ui/toast";
import { t } from "./messages";

const { alert, column } = defineProps<{ alert: Schemas["Alert"]; column?: string }>();
const emit = defineEmits<{ edit: []; secret: [secret?: string] }>();

const path = at({ id: alert.id });
const receiver = computed<string>(() => alert.url || `${t("telegram")} ${alert.chatId}`);
const about = computed<string>(() =>
  [
    column,
    alert.mode === "digest" ? t("dailyAt", { time: alert.digestAt }) : t("instant"),
    alert.quietFrom && t("quiet", { from: alert.quietFrom, to: alert.quietTo }),
    t("sent", { count: formatNumber(alert.sent) }),
  ]
    .filter(Boolean)
    .join(" · "),
);

const change = (body: Schemas["AlertChange"]): Promise<Schemas["Alert"]> => unwrap(api.PATCH("/api/alerts/{id}", { ...path, body }));

async function test(): Promise<void> {
  const { ok, error } = await unwrap(api.POST("/api/alerts/{id}/test", path));
  toast(ok ? t("testSent") : error, { failed: !ok });
}

function replaceSecret(): void {
  const run = async (): Promise<void> => emit("secret", (await change({ newSecret: true })).secret);
  confirm({ title: t("newSecret"), text: t("newSecretText"), label: t("replace"), run });
}

function toggle(): void {
  const enabled = !alert.enabled;
  if (enabled || !alert.waiting) void attempt(change({ enabled }));
  else
    confirm({ title: t("switchOffTitle"), text: t("switchOffText", alert.waiting), label: t("switchOff"), run: () => change({ enabled }) });
}

function remove(): void {
  const { col, url, chatId, enabled } = alert;
  confirm({
    title: t("deleteTitle"),
    text: t("deleteText"),
    label: common("delete"),
    run: () => unwrap(api.DELETE("/api/alerts/{id}", { ...path, ...basedOn({ col, url, chatId, enabled }) })),
  });
}

const groups = computed<MenuItem[][]>(() => [
  [
    { label: common("edit"), icon: Pencil, run: () => emit("edit") },
    { label: t(alert.enabled ? "switchOff" : "switchOn"), icon: alert.enabled ? BellOff : Bell, run: toggle },
    ...(alert.kind === "webhook" ? [{ label: t("newSecret"), icon: KeyRound, run: replaceSecret }] : []),
  ],
  [{ label: common("delete"), icon: Trash2, danger: true, run: remove }],
]);
</script>

<template>
  <li class="padded row">
    <component :is="alert.kind === 'telegram' ? Send : Webhook" class="muted wide-only sign" />
    <div class="grow">
      <div class="row wrap">
        <strong class="truncate">{{ receiver }}</strong>
        <span v-if="!alert.enabled" class="badge">{{ t("off") }}</span>
        <span v-if="alert.waiting" class="badge info">{{ t("waiting", { count: formatNumber(alert.waiting) }) }}</span>
        <span v-if="alert.dropped" class="badge warn">{{ t("dropped", { count: formatNumber(alert.dropped) }) }}</span>
      </div>
      <p class="muted small">{{ about }}</p>
      <p v-if="alert.lastError" class="problem small">{{ alert.lastError }}</p>
    </div>
    <IfWritable>
      <AppButton :icon="SendHorizontal" compact @click="attempt(test())">{{ t("test") }}</AppButton>
    </IfWritable>
    <ActionMenu :label="t('actionsFor', { name: receiver })" :groups />
  </li>
</template>

<style scoped>
.sign {
  margin-right: 6px;
}
</style>
