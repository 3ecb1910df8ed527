<script setup lang="ts">
import { LoaderCircle } from "@lucide/vue";
import type { Component } from "vue";
import { linkTo } from "@/api/client";

const { variant = "plain", type = "button" } = defineProps<{
  variant?: "plain" | "primary" | "ghost" | "danger";
  type?: "button" | "submit";
  icon?: Component;
  /** Names a button that shows only its icon. */
  label?: string;
  /** On a phone, shows only the icon. */
  compact?: boolean;
  busy?: boolean;
  /** Makes it a link to a file under /api. */
  download?: string;
}>();
</script>

<template>
  <component
    :is="download ? 'a' : 'button'"
    v-bind="download ? { href: linkTo(download), download: '' } : { type }"
    class="button"
    :class="[variant, { square: label, compact }]"
    :aria-label="label"
    :title="label"
    :aria-busy="busy || undefined"
  >
    <LoaderCircle v-if="busy" class="spin" />
    <component :is="icon" v-else-if="icon" />
    <span v-if="$slots.default" class="text"><slot /></span>
  </component>
</template>

<style scoped>
.button {
  position: relative;
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 6px;
  height: var(--control);
  padding: 0 11px;
  border: 1px solid transparent;
  border-radius: var(--radius);
  color: var(--text);
  font-weight: 500;
  text-decoration: none;
  white-space: nowrap;
}
.button:disabled {
  opacity: 0.5;
  pointer-events: none;
}
.plain {
  border-color: var(--line-strong);
  background: var(--raised);
  box-shadow: var(--shadow);
}
.ghost {
  color: var(--muted);
}
.plain:hover,
.ghost:hover,
.ghost[aria-expanded="true"] {
  background: var(--hover);
  color: var(--text);
}
.primary {
  background: var(--accent-solid);
  color: #fff;
}
.danger {
  background: var(--danger-solid);
  color: #fff;
}
.primary:hover,
.danger:hover {
  filter: brightness(0.92);
}
.square {
  width: var(--control);
  padding: 0;
}
.text {
  display: inline-flex;
  align-items: center;
  gap: 7px;
}
.spin {
  animation: spin 0.9s linear infinite;
}

@keyframes spin {
  to {
    rotate: 1turn;
  }
}

@media (width < 760px) {
  .compact {
    width: var(--control);
    padding: 0;
  }
  .compact .text {
    position: absolute;
    width: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
}
</style>
