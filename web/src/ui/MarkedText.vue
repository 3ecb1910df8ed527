<script setup lang="ts">
import { computed } from "vue";
import { highlight, type Span } from "@/lib/highlight";

const props = defineProps<{ text: string; terms: string[] }>();
const spans = computed<Span[]>(() => highlight(props.text, props.terms));
</script>

<template>
  <template v-for="(span, i) in spans" :key="i">
    <mark v-if="span.marked">{{ span.text }}</mark>
    <template v-else>{{ span.text }}</template>
  </template>
</template>
