<script setup lang="ts">
import FormField from "./FormField.vue";

defineProps<{ label: string; hint?: string; disabled?: boolean }>();
const on = defineModel<boolean>({ required: true });
</script>

<template>
  <FormField v-slot="field" :label :hint inline>
    <button v-bind="field" type="button" role="switch" class="switch" :aria-checked="on" :disabled @click="on = !on" />
  </FormField>
</template>

<style scoped>
.switch {
  width: 34px;
  height: 20px;
  padding: 2px;
  border-radius: 10px;
  background: light-dark(#8b929c, #565a63);
  transition: background 0.12s;
}
.switch::before {
  display: block;
  width: 16px;
  height: 16px;
  border-radius: 50%;
  background: #fff;
  content: "";
  transition: translate 0.12s;
}
.switch[aria-checked="true"] {
  background: light-dark(var(--accent-solid), #14958a);
}
.switch[aria-checked="true"]::before {
  translate: 14px;
}
.switch:disabled {
  opacity: 0.45;
  cursor: default;
}
</style>
