<script setup lang="ts">
import { CircleAlert } from "@lucide/vue";
import { refresh } from "@/api/queries";
import { t } from "@/i18n/common";
import AppButton from "./AppButton.vue";
import EmptyState from "./EmptyState.vue";

/** Stands in for data that is not there: still on its way, or refused. */
defineProps<{ error: Error | null }>();
</script>

<template>
  <EmptyState v-if="error" role="alert" :icon="CircleAlert" :title="error.message">
    <AppButton @click="refresh()">{{ t("retry") }}</AppButton>
  </EmptyState>
  <div v-else class="skeleton stack padded" role="progressbar" :aria-label="t('loading')"><span /><span /><span /></div>
</template>

<style scoped>
/* The delay keeps a quick answer from flashing it. */
.skeleton {
  animation: appear 0.3s 0.2s both;
}
span {
  height: 14px;
  border-radius: 4px;
  background: var(--hover);
}
span:nth-child(1) {
  width: 40%;
}
span:nth-child(3) {
  width: 70%;
}
</style>
