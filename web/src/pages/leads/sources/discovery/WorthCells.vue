<script setup lang="ts">
import type { Schemas } from "@/api/client";
import { formatNumber, formatPercent } from "@/i18n/format";
import { t } from "./messages";

defineProps<{ worth?: Schemas["SourceWorth"] }>();
</script>

<template>
  <td class="numeric wide-only">{{ formatNumber(worth?.taken ?? 0) }}</td>
  <td v-if="worth?.carried" class="numeric wide-only" :title="t('firstOf', { first: worth.hadFirst, all: worth.carried })">
    {{ formatPercent(worth.hadFirst / worth.carried) }}
  </td>
  <td v-else class="numeric wide-only muted">—</td>
</template>
