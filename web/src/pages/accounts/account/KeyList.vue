<script setup lang="ts">
import { Trash2 } from "@lucide/vue";
import { api, at, basedOn, type Schemas, unwrap } from "@/api/client";
import { formatTime } from "@/i18n/format";
import { now } from "@/lib/clock";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import IfWritable from "@/ui/IfWritable.vue";
import TimeAgo from "@/ui/TimeAgo.vue";
import { t } from "./messages";
import RoleBadges from "./RoleBadges.vue";

defineProps<{ keys: Schemas["Key"][] }>();

function revoke({ accessKey: key, createdAt, lastUsedAt }: Schemas["Key"]): void {
  const seen = basedOn(lastUsedAt ? { createdAt } : { createdAt, lastUsedAt: null }); // "never used" may be why it goes
  confirm({
    title: `${t("revokeKey", { name: key })}?`,
    text: t("revokeText"),
    label: t("revoke"),
    run: () => unwrap(api.DELETE("/api/keys/{key}", { ...at({ key }), ...seen })),
  });
}
</script>

<template>
  <ul class="panel divided">
    <li v-for="key in keys" :key="key.accessKey" class="padded row">
      <div class="grow stack tight">
        <div class="row wrap">
          <strong v-if="key.name" class="verbatim">{{ key.name }}</strong>
          <span class="mono verbatim">{{ key.accessKey }}</span>
          <span v-if="key.expiresAt && key.expiresAt <= now" class="badge bad">{{ t("expired") }}</span>
        </div>
        <div v-if="key.scope" class="row wrap">
          <span class="mono verbatim">{{ key.scope.queues.join(", ") }}</span>
          <span v-for="action in key.scope.actions" :key="action" class="badge good">{{ action }}</span>
        </div>
        <div v-else class="row wrap">{{ t("everything") }}<RoleBadges v-if="key.roles.length" :roles="key.roles" /></div>
        <div class="mono muted small verbatim">{{ key.arn }}</div>
        <div class="row wrap muted small times">
          <span>{{ t("made") }} <TimeAgo :time="key.createdAt" /></span>
          <span v-if="key.lastUsedAt">{{ t("lastUsed") }} <TimeAgo :time="key.lastUsedAt" /></span>
          <span v-else>{{ t("neverUsed") }}</span>
          <span>{{ key.expiresAt ? t("validUntil", { time: formatTime(key.expiresAt) }) : t("noExpiry") }}</span>
        </div>
      </div>
      <IfWritable>
        <AppButton variant="ghost" :icon="Trash2" :label="t('revokeKey', { name: key.accessKey })" @click="revoke(key)" />
      </IfWritable>
    </li>
  </ul>
</template>

<style scoped>
.times {
  gap: 0 16px;
}
</style>
