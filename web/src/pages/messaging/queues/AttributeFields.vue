<script setup lang="ts">
import { Plus, X } from "@lucide/vue";
import type { Schemas } from "@/api/client";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import { t } from "./messages";

const attributes = defineModel<Schemas["QueueAttribute"][]>({ required: true });
</script>

<template>
  <div v-for="(attribute, i) in attributes" :key="i" class="row">
    <input v-model.trim="attribute.name" class="input" :placeholder="t('attributeName')" :aria-label="t('attributeName')" required />
    <select v-model="attribute.dataType" class="input short" :aria-label="t('type')">
      <option>String</option>
      <option>Number</option>
    </select>
    <input v-model="attribute.stringValue" class="input" :placeholder="t('value')" :aria-label="t('value')" required />
    <AppButton variant="ghost" :icon="X" :label="common('remove', { name: attribute.name })" @click="attributes.splice(i, 1)" />
  </div>
  <div>
    <AppButton :icon="Plus" @click="attributes.push({ name: '', dataType: 'String' })">{{ t("addAttribute") }}</AppButton>
  </div>
</template>
