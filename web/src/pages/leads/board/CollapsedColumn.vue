<script setup lang="ts">
import { useTemplateRef } from "vue";
import { formatNumber } from "@/i18n/format";
import { useBoard } from "./board";
import type { Column } from "./columns";
import ColumnSign from "./ColumnSign.vue";
import { useCardDrop } from "./dragging";
import UnseenCount from "./UnseenCount.vue";

const { column } = defineProps<{ column: Column }>();
defineEmits<{ expand: [] }>();
const over = useCardDrop(useTemplateRef<HTMLElement>("root"), useBoard(), column.id);
</script>

<template>
  <button ref="root" class="row" :class="{ over }" aria-expanded="false" @click="$emit('expand')">
    <ColumnSign :column /><strong class="truncate">{{ column.name }}</strong>
    <span class="muted numeric">{{ formatNumber(column.count) }}</span>
    <UnseenCount :column />
  </button>
</template>

<style scoped>
button {
  flex: none;
  width: 40px;
  padding: 13px 0;
  border-radius: var(--radius-large);
  background: var(--sunken);
  writing-mode: vertical-lr;
}
.badge {
  padding: 7px 0;
}
button:hover {
  background: var(--hover);
}
button.over {
  background: var(--accent-soft);
  box-shadow: inset 0 0 0 1px var(--accent);
}
</style>
