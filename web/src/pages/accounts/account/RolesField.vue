<script setup lang="ts">
import { useLabels } from "@/ui/labels";
import SwitchField from "@/ui/SwitchField.vue";
import { t } from "./messages";

const roles = defineModel<string[]>({ required: true });
useLabels(() => ({ roles: t("roles") }));

function set(role: string, on: boolean): void {
  roles.value = on ? [...roles.value, role].sort() : roles.value.filter((other) => other !== role);
}
</script>

<template>
  <SwitchField
    v-for="role in ['admin', 'pii-viewer', 'read-only'] as const"
    :key="role"
    :label="role"
    :hint="t(role)"
    :model-value="roles.includes(role)"
    @update:model-value="set(role, $event)"
  />
</template>
