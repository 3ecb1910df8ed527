<script setup lang="ts">
import { Copy } from "@lucide/vue";
import { t } from "@/i18n/common";
import AppButton from "./AppButton.vue";
import { toast } from "./toast";

const props = defineProps<{ text: string }>();

async function copy(): Promise<void> {
  try {
    await navigator.clipboard.writeText(props.text);
    toast(t("copied"));
  } catch {
    toast(t("copyFailed"), { failed: true });
  }
}
</script>

<template>
  <AppButton variant="ghost" :icon="Copy" :label="t('copy')" @click="copy" />
</template>
