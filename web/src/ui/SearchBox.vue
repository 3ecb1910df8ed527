<script setup lang="ts">
import { Search } from "@lucide/vue";
import { ref, useTemplateRef, watch } from "vue";
import { useDebounced } from "@/lib/debounce";
import { useHotkeys } from "@/lib/hotkeys";

defineProps<{ label: string }>();
const query = defineModel<string>({ required: true });
const input = useTemplateRef<HTMLInputElement>("input");

const typed = ref(query.value);
const settled = useDebounced(() => typed.value, 150);
watch(settled, (text) => (query.value = text));
// Only a change from outside, such as the Back button, may replace what is being typed.
watch(query, (text) => text !== settled.value && (typed.value = text));
useHotkeys({ "/": () => input.value?.select() });
</script>

<template>
  <div class="search">
    <Search class="muted" />
    <input
      ref="input"
      v-model="typed"
      class="input"
      type="search"
      :placeholder="label"
      :aria-label="label"
      maxlength="200"
      @keydown.esc="input?.blur()"
      @keydown.enter="input?.blur()"
    />
    <kbd v-if="!typed" class="wide-only" aria-hidden="true">/</kbd>
  </div>
</template>

<style scoped>
.search {
  position: relative;
  display: flex;
  flex: 0 1 280px;
  align-items: center;
  min-width: 110px;
}
svg,
kbd {
  position: absolute;
  pointer-events: none;
}
svg {
  left: 9px;
}
kbd {
  right: 7px;
}
input {
  width: 0;
  flex: 1;
  padding-left: 31px;
  text-overflow: ellipsis;
}
</style>
