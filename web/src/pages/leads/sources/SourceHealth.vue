<script setup lang="ts">
import type { Schemas } from "@/api/client";
import { t } from "./messages";

defineProps<{ source: Schemas["Source"] }>();
// A bot is always in the middle of a poll, so it never says "reading".
const tones = { new: "", ok: "good", failing: "bad", paused: "warn" };
</script>

<template>
  <span v-if="source.polling && source.enabled && source.kind !== 'bot'" class="badge info">{{ t("polling") }}</span>
  <span v-else-if="source.catchingUp && source.status === 'ok'" class="badge warn" :title="t('catchingUpText')">{{ t("catchingUp") }}</span>
  <span v-else class="badge" :class="tones[source.status]">{{ t(source.status) }}</span>
</template>
