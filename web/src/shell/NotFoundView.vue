<script setup lang="ts">
import { Compass } from "@lucide/vue";
import EmptyState from "@/ui/EmptyState.vue";
import PageFrame from "@/ui/PageFrame.vue";
import { t } from "./messages";
</script>

<template>
  <PageFrame :title="t('notFound')">
    <EmptyState :icon="Compass" :title="$route.path"
      ><RouterLink to="/board">{{ t("toBoard") }}</RouterLink></EmptyState
    >
  </PageFrame>
</template>
