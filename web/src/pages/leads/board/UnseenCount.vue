<script setup lang="ts">
import type { Column } from "./columns";
import { t } from "./messages";

defineProps<{ column: Column }>();
</script>

<template>
  <span v-if="column.unseen" class="badge good numeric">{{ t("unseenCount", column.unseen) }}</span>
</template>
