<script setup lang="ts">
defineProps<{ label: string; value: string }>();
</script>

<template>
  <div class="panel tile" role="group" :aria-label="label">
    <div class="muted small">{{ label }}</div>
    <div class="value numeric">{{ value }}</div>
    <slot />
  </div>
</template>

<style scoped>
.tile {
  display: flex;
  flex-direction: column;
  padding: 12px 16px;
}
.value {
  margin-top: auto;
  font-size: 22px;
  font-weight: 600;
  line-height: 32px;
  letter-spacing: -0.02em;
}
</style>
