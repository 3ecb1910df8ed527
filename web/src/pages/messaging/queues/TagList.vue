<script setup lang="ts">
import { X } from "@lucide/vue";
import { reactive } from "vue";
import { attempt, useAction } from "@/api/action";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import { t } from "./messages";

const props = defineProps<{
  tags: Record<string, string>;
  hint?: string;
  add: (tags: Record<string, string>) => Promise<unknown>;
  remove: (key: string) => Promise<unknown>;
}>();
const tag = reactive({ key: "", value: "" });

const adding = useAction(async () => {
  await props.add({ [tag.key]: tag.value });
  tag.key = tag.value = "";
});
</script>

<template>
  <PageSection :title="t('tags')" :hint>
    <div class="panel padded stack tight">
      <div v-for="(value, key) in tags" :key class="row">
        <code class="grow verbatim">{{ key }} = {{ value }}</code>
        <IfWritable>
          <AppButton variant="ghost" :icon="X" :label="common('remove', { name: key })" @click="attempt(remove(key))" />
        </IfWritable>
      </div>
      <IfWritable>
        <form class="row" @submit.prevent="adding.run()">
          <input v-model.trim="tag.key" class="input" :placeholder="t('key')" :aria-label="t('key')" required />
          <input v-model.trim="tag.value" class="input" :placeholder="t('value')" :aria-label="t('value')" />
          <AppButton type="submit" :busy="adding.busy">{{ common("add") }}</AppButton>
        </form>
      </IfWritable>
      <ErrorNote :error="adding.error" />
    </div>
  </PageSection>
</template>
