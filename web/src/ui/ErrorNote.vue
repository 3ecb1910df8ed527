<script setup lang="ts">
defineProps<{ error?: Error | null }>();
</script>

<template>
  <p v-if="error" class="note bad" role="alert">{{ error.message }}</p>
</template>
