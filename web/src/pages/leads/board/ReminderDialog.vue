<script setup lang="ts">
import { ref } from "vue";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";

const { time, set } = defineProps<{ time: number; set: (time: number) => Promise<unknown> }>();

const localTime = (ms: number): string => new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
const typed = ref(localTime(time));
</script>

<template>
  <FormDialog :title="t('remind')" :submit-label="common('save')" :submit="() => set(new Date(typed).getTime())">
    <FormField v-slot="field" name="remindAt" :label="t('when')" :hint="t('remindHint')">
      <input
        v-model="typed"
        v-bind="field"
        class="input"
        type="datetime-local"
        :min="localTime(Date.now())"
        max="9999-01-01T00:00"
        required
      />
    </FormField>
  </FormDialog>
</template>
