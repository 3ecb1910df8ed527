<script setup lang="ts">
import { X } from "@lucide/vue";
import { computed, reactive } from "vue";
import { attempt, useAction } from "@/api/action";
import { t as common } from "@/i18n/common";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import IfWritable from "@/ui/IfWritable.vue";
import PageSection from "@/ui/PageSection.vue";
import { dismiss, toast } from "@/ui/toast";
import { t } from "./messages";

const props = defineProps<{
  tags: Record<string, string>;
  hint?: string;
  add: (tags: Record<string, string>) => Promise<unknown>;
  remove: (key: string) => Promise<unknown>;
}>();
const tag = reactive({ key: "", value: "" });

const replaces = computed<boolean>(() => Object.hasOwn(props.tags, tag.key));

const adding = useAction(async () => {
  // Tags are shown, and so pasted, as key=value.
  const [, key, value] = /^(sluice:[^=\s]*)\s*=\s*(.*)$/.exec(tag.value ? "" : tag.key) ?? [];
  if (key) Object.assign(tag, { key, value });
  await props.add({ [tag.key]: tag.value });
  tag.key = tag.value = "";
});

async function untag(key: string, value: string): Promise<void> {
  if (!(await attempt(props.remove(key)))) return;
  const shown = toast(t("tagRemoved", { key }), { undo: async () => (await attempt(props.add({ [key]: value }))) && dismiss(shown) });
}
</script>

<template>
  <PageSection :title="t('tags')" :hint>
    <div class="panel padded stack tight">
      <div v-for="(value, key) in tags" :key class="row">
        <code class="grow verbatim">{{ key }} = {{ value }}</code>
        <IfWritable>
          <AppButton variant="ghost" :icon="X" :label="common('remove', { name: key })" @click="untag(key, value)" />
        </IfWritable>
      </div>
      <IfWritable>
        <form class="row" @submit.prevent="adding.run()">
          <input v-model.trim="tag.key" class="input" :placeholder="t('key')" :aria-label="t('key')" required />
          <input v-model.trim="tag.value" class="input" :placeholder="t('value')" :aria-label="t('value')" />
          <AppButton type="submit" :busy="adding.busy">{{ replaces ? t("replace") : common("add") }}</AppButton>
        </form>
      </IfWritable>
      <ErrorNote :error="adding.error" />
    </div>
  </PageSection>
</template>
