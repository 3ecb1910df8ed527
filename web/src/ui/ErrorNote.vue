<script setup lang="ts">
import { withLabels } from "./labels";

defineProps<{ error?: Error | null }>();
</script>

<template>
  <p v-if="error" class="note bad" role="alert">{{ withLabels(error.message) }}</p>
</template>
