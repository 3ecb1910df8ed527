<script setup lang="ts">
import type { Schemas } from "@/api/client";
import { safeColor } from "@/lib/links";

defineProps<{ channel: Schemas["Channel"]; fallback?: string }>();
</script>

<template>
  <span class="channel">
    <span class="dot" :style="{ background: safeColor(channel.hue) }" />
    <span class="truncate">{{ channel.name || channel.handle || fallback }}</span>
  </span>
</template>

<style scoped>
.channel {
  display: inline-flex;
  align-items: center;
  gap: 6px;
  min-width: 0;
  max-width: 100%;
}
.dot {
  border-radius: 2.5px;
}
</style>
