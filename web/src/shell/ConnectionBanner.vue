<script setup lang="ts">
import { Unplug } from "@lucide/vue";
import { connected } from "@/api/connection";
import { t } from "./messages";
</script>

<template>
  <div aria-live="assertive">
    <p v-if="!connected" class="row banner"><Unplug />{{ t("disconnected") }}</p>
  </div>
</template>

<style scoped>
.banner {
  position: relative;
  z-index: 50;
  justify-content: center;
  padding: 6px 12px;
  background: var(--warn-soft);
  color: var(--warn);
  font-weight: 500;
}
</style>
