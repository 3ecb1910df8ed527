<script setup lang="ts">
import type { Card } from "./columns";
import { labelOf } from "./facts";
import { t } from "./messages";

/** The slot's badges come first. */
defineProps<{ card: Card }>();
</script>

<template>
  <div class="row wrap">
    <slot />
    <span v-if="card.closed" class="badge warn">{{ t(card.withdrawn ? "withdrawn" : "closed") }}</span>
    <span class="badge">{{ t(card.isVacancy ? "hire" : "order") }}</span>
    <span v-if="card.workFormat" class="badge">{{ labelOf(card.workFormat) }}</span>
    <span v-for="level in card.levels" :key="level" class="badge">{{ level }}</span>
    <span v-if="card.spam" class="badge bad">{{ t("spam") }}</span>
  </div>
</template>
