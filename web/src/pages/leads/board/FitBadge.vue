<script setup lang="ts">
import { Target } from "@lucide/vue";
import type { Card } from "./columns";
import { t } from "./messages";

defineProps<{ card: Card }>();
</script>

<template>
  <span v-if="card.fit !== null" class="badge numeric" :class="{ info: card.fit >= 60 }" :title="[t('fit'), ...card.fitReasons].join('\n')"
    ><Target /><span class="unseen">{{ t("fit") }}</span
    >{{ card.fit }}</span
  >
</template>

<style scoped>
.badge {
  position: relative;
}
</style>
