<script setup lang="ts">
import { useId } from "vue";
import { useLabels } from "./labels";

/**
 * The slot gets the attributes that tie its control to the label and the hint. `inline` puts the control at the right.
 * `name` is the field's name in the API, in place of which errors and conflicts show the label.
 */
const props = defineProps<{ label: string; name?: string; hint?: string; inline?: boolean }>();
useLabels(() => (props.name ? { [props.name]: props.label } : {}));
const id = useId();
</script>

<template>
  <div class="field" :class="{ inline }" :data-field="name">
    <label :for="id">{{ label }}</label>
    <div class="control"><slot v-bind="{ id, 'aria-describedby': hint && `${id}-hint` }" /></div>
    <p v-if="hint" :id="`${id}-hint`" class="muted small">{{ hint }}</p>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
}
label {
  font-weight: 500;
}
p {
  line-height: 17px;
}
.inline {
  grid-template-columns: minmax(0, 1fr) auto;
  align-items: center;
  gap: 0 20px;
}
.inline .control {
  display: flex;
  grid-area: 1 / 2;
}
.inline:has(p) .control {
  grid-row: 1 / 3;
}
</style>
