<script setup lang="ts">
import { safeHref } from "@/lib/links";

/** A link to an address that somebody else wrote. With a scheme that is not allowed, it is plain text. */
defineProps<{ to: string }>();
</script>

<template>
  <a v-if="safeHref(to)" :href="safeHref(to)" target="_blank" rel="noopener noreferrer"><slot /></a>
  <span v-else><slot /></span>
</template>
