<script setup lang="ts">
import { formatAgo, formatTime } from "@/i18n/format";
import { now } from "@/lib/clock";

defineProps<{ time: number }>();
</script>

<template>
  <span class="numeric" :title="formatTime(time)">{{ formatAgo(time, now) }}</span>
</template>
