<script setup lang="ts">
import { ChevronLeft, ChevronRight } from "@lucide/vue";
import { t } from "@/i18n/common";
import AppButton from "./AppButton.vue";

/** The slot says where in the list the page is. */
defineProps<{ hasPrevious: boolean; hasNext: boolean }>();
defineEmits<{ previous: []; next: [] }>();
</script>

<template>
  <div class="row">
    <span class="grow muted"><slot /></span>
    <template v-if="hasPrevious || hasNext">
      <AppButton :icon="ChevronLeft" :label="t('previous')" :disabled="!hasPrevious" @click="$emit('previous')" />
      <AppButton :icon="ChevronRight" :label="t('next')" :disabled="!hasNext" @click="$emit('next')" />
    </template>
  </div>
</template>
