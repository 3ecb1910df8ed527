<script setup lang="ts">
import { useRegistry } from "@/pages/messaging/schemas/schemas";
import { t } from "./messages";

/** Warns of a queue's subject that the registry lacks. */
defineProps<{ subject: string }>();
const { data: registry } = useRegistry();
</script>

<template>
  <p v-if="registry && !registry.items.some(({ name }) => name === subject)" class="note bad" role="status">
    {{ t("subjectMissing", { name: subject }) }}
  </p>
</template>
