<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from "@lucide/vue";
import { t } from "@/i18n/common";
import { dropDoubleTap } from "@/lib/taps";
import AppButton from "./AppButton.vue";
import { dismiss, toasts } from "./toast";
</script>

<template>
  <div class="toasts" role="status" aria-live="polite" aria-atomic="false" @click.capture="dropDoubleTap">
    <div v-for="item in toasts" :key="item.id" class="toast row" :class="{ failed: item.failed }">
      <component :is="item.failed ? CircleAlert : CircleCheck" class="sign" />
      <span class="grow verbatim">{{ item.text }}</span>
      <AppButton v-if="item.undo" @click="item.undo()">{{ t("undo") }}</AppButton>
      <AppButton variant="ghost" :icon="X" :label="t('close')" @click="dismiss(item.id)" />
    </div>
  </div>
</template>

<style scoped>
.toasts {
  position: fixed;
  bottom: 24px;
  left: 50%;
  z-index: 50;
  display: grid;
  gap: 8px;
  width: min(420px, 100vw - 24px);
  translate: -50%;
}
.toast {
  padding: 7px 7px 7px 14px;
  border-radius: var(--radius-large);
  background: var(--raised);
  box-shadow: var(--shadow-high);
  animation: rise 0.15s;
  pointer-events: auto;
}
.sign {
  color: var(--accent);
}
.failed .sign {
  color: var(--danger);
}

@media (width < 760px) {
  .toasts {
    bottom: 72px;
  }
}
</style>
