<script setup lang="ts">
import { ChevronRight } from "@lucide/vue";
import { watchEffect } from "vue";

/** `flush` leaves the body's padding and scrolling to the page. */
const props = defineProps<{ title: string; parent?: { label: string; to: string }; flush?: boolean }>();
watchEffect(() => (document.title = `${props.title} · Sluice`));
</script>

<template>
  <div class="page">
    <header class="row">
      <template v-if="parent">
        <RouterLink :to="parent.to" class="muted">{{ parent.label }}</RouterLink>
        <ChevronRight class="muted" />
      </template>
      <h1 class="truncate">{{ title }}</h1>
      <div class="row actions"><slot name="actions" /></div>
    </header>
    <div v-if="flush" class="flush"><slot /></div>
    <div v-else class="scroller">
      <div class="content stack loose"><slot /></div>
    </div>
  </div>
</template>

<style scoped>
.page {
  display: flex;
  flex-direction: column;
  height: 100%;
}
header {
  flex: none;
  height: 52px;
  padding: 0 var(--gutter);
  border-bottom: 1px solid var(--line);
  font-size: 15px;
}
h1 {
  flex: 0 1 auto;
}
.actions {
  flex: 1 1 0;
  justify-content: end;
  min-width: min-content;
  margin-left: 8px;
  font-size: 13.5px;
}
.flush {
  position: relative;
  display: flex;
  flex: 1;
  min-height: 0;
}
.scroller {
  position: relative;
  flex: 1;
  overflow-y: auto;
  scrollbar-gutter: stable;
}
.content {
  max-width: 1120px;
  margin: 0 auto;
  padding: var(--gutter) var(--gutter) 48px;
}
</style>
