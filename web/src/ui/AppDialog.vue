<script setup lang="ts">
import { X } from "@lucide/vue";
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from "reka-ui";
import { onUnmounted } from "vue";
import { t } from "@/i18n/common";
import AppButton from "./AppButton.vue";

/** It is open while it is mounted. A click outside does not close it, since that would lose what was typed. */
defineProps<{ title: string; wide?: boolean; required?: boolean }>();
const emit = defineEmits<{ close: [] }>();

// The menu item that opened a dialog is gone by the time it closes; the menu's button is not.
const focused = document.activeElement as HTMLElement | null;
const opener = document.getElementById(focused?.closest("[role=menu]")?.getAttribute("aria-labelledby") ?? "") ?? focused;
onUnmounted(() => setTimeout(() => opener?.focus()));
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="overlay">
        <DialogContent class="dialog" :class="{ wide }" :aria-describedby="undefined" @interact-outside.prevent>
          <DialogTitle class="dialog-title">{{ title }}</DialogTitle>
          <slot />
          <AppButton v-if="!required" class="dialog-close" variant="ghost" :icon="X" :label="t('close')" @click="emit('close')" />
        </DialogContent>
      </DialogOverlay>
    </DialogPortal>
  </DialogRoot>
</template>

<!-- Not scoped: the dialog is drawn outside this component. -->
<style>
.overlay {
  position: fixed;
  inset: 0;
  z-index: 30;
  padding: min(10vh, 8vw) 10px 24px;
  overflow-y: auto;
  background: light-dark(#14182047, #000a);
}
.dialog {
  position: relative;
  max-width: 480px;
  margin: 0 auto;
  padding: 18px 20px 20px;
  border-radius: 12px;
  background: var(--surface);
  box-shadow: var(--shadow-high);
  animation: rise 0.14s;

  &.wide {
    max-width: 860px;
  }
  > .dialog-close.button {
    position: absolute;
    top: 12px;
    right: 12px;
  }
}
.dialog-title {
  margin: 0 32px 14px 0;
  font-size: 15px;
  overflow-wrap: anywhere;
}
</style>
