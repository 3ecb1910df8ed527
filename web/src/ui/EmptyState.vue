<script setup lang="ts">
import type { Component } from "vue";

/** `text` says what to do next, and the slot holds the button that does it. */
defineProps<{ icon: Component; title: string; text?: string }>();
</script>

<template>
  <div class="empty">
    <span class="sign"><component :is="icon" /></span>
    <strong>{{ title }}</strong>
    <p v-if="text" class="muted">{{ text }}</p>
    <div v-if="$slots.default" class="row wrap next"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 4px;
  padding: 40px 20px;
  text-align: center;
}
.sign {
  display: grid;
  place-items: center;
  width: 40px;
  height: 40px;
  margin-bottom: 8px;
  border: 1px solid var(--line);
  border-radius: var(--radius-large);
  background: var(--raised);
  box-shadow: var(--shadow);
  color: var(--muted);
}
.sign svg.lucide {
  width: 20px;
  height: 20px;
}
p {
  max-width: 400px;
}
.next {
  justify-content: center;
  margin-top: 12px;
}
</style>
