<script setup lang="ts">
import CopyButton from "./CopyButton.vue";

/** `copied` is what the button copies, if that differs from what is shown. */
defineProps<{ text: string; copied?: string }>();
</script>

<template>
  <div class="code">
    <pre class="grow verbatim">{{ text }}</pre>
    <CopyButton :text="copied ?? text" />
  </div>
</template>

<style scoped>
.code {
  display: flex;
  padding: 3px 3px 3px 12px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--sunken);
  text-align: left;
}
pre {
  align-self: center;
  padding: 5px 0;
}
</style>
