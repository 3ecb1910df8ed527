<script setup lang="ts">
import { useId } from "vue";

defineProps<{ title: string; hint?: string }>();
const id = useId();
</script>

<template>
  <section :aria-labelledby="id" class="stack section">
    <div class="row heading">
      <div class="grow">
        <h2 :id>{{ title }}</h2>
        <p v-if="hint" class="muted">{{ hint }}</p>
      </div>
      <slot name="actions" />
    </div>
    <slot />
  </section>
</template>

<style scoped>
.section {
  gap: 10px;
}
.heading {
  align-items: end;
}
h2 {
  font-size: 14px;
}
</style>
