<script setup lang="ts">
import { computed } from "vue";

/** A trend beside its number. The values fill the width, from zero to their maximum. */
const props = defineProps<{ values: number[] }>();

const line = computed<string>(() => {
  const values = props.values.length > 1 ? props.values : [props.values[0] ?? 0, props.values[0] ?? 0];
  const top = Math.max(...values, 1) * 1.15;
  return values.map((value, i) => `${(100 * i) / (values.length - 1)},${29 - (28 * value) / top}`).join(" ");
});
</script>

<template>
  <svg viewBox="0 0 100 30" preserveAspectRatio="none" aria-hidden="true">
    <polygon :points="`0,30 ${line} 100,30`" />
    <polyline :points="line" />
  </svg>
</template>

<style scoped>
svg {
  display: block;
  width: 100%;
  height: 28px;
  color: var(--accent);
}
polygon {
  fill: currentcolor;
  opacity: 0.1;
}
polyline {
  fill: none;
  stroke: currentcolor;
  stroke-width: 1.5;
  stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
</style>
