<script setup lang="ts">
import type { Schemas } from "@/api/client";
import { formatNumber, formatPercent } from "@/i18n/format";
import { t as sources } from "../messages";
import { t } from "./messages";

/** The columns that a phone has no room for. */
defineProps<{ worth?: Schemas["SourceWorth"] }>();
</script>

<template>
  <p v-if="worth?.carried" class="muted narrow-only">
    {{ sources("posts") }} {{ formatNumber(worth.posts) }} · {{ sources("cards") }} {{ formatNumber(worth.cards) }} · {{ t("taken") }}
    {{ formatNumber(worth.taken) }} · {{ t("first") }} {{ formatPercent(worth.hadFirst / worth.carried) }}
  </p>
</template>
