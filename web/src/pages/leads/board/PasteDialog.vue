<script setup lang="ts">
import { keepPreviousData, useQuery } from "@tanstack/vue-query";
import { computed, ref } from "vue";
import { useDebounced } from "@/lib/debounce";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { titleOf } from "./columns";
import { t } from "./messages";
import { addPost, previewOf } from "./paste";

const { pasted = "" } = defineProps<{ pasted?: string }>();
const text = ref(pasted);
const settled = useDebounced(() => text.value.trim());
const { data, error } = useQuery({
  queryKey: ["preview", "pasted", settled],
  queryFn: ({ signal }) => previewOf(settled.value, signal),
  enabled: () => settled.value !== "",
  placeholderData: keepPreviousData,
  gcTime: 0,
});
const preview = computed(() => (settled.value ? data.value : undefined));
const refused = computed<boolean>(() => preview.value?.verdict === "reject");

// Only the button that says so takes a post past the filters.
async function send(): Promise<void> {
  const [typed, anyway] = [text.value, refused.value];
  const now = await previewOf(typed);
  if (now.verdict === "reject" && !anyway) throw new Error(now.reason);
  await addPost(typed, now);
}
</script>

<template>
  <FormDialog :title="t('paste')" :submit-label="t(refused ? 'makeCardAnyway' : 'makeCard')" :submit="send">
    <FormField v-slot="field" :label="t('postText')" :hint="t('pasteHint')">
      <textarea v-model="text" v-bind="field" class="input" rows="8" required />
    </FormField>
    <p v-if="error" class="note bad" role="status">{{ error.message }}</p>
    <p v-else-if="preview && refused" class="note warn" role="status">
      {{ t("wouldRefuse", { reason: preview.reason }) }}
      <RouterLink v-if="preview.stage === 'similar'" :to="{ query: { card: preview.kw } }" target="_blank">{{ t("firstCard") }}</RouterLink>
    </p>
    <p v-else-if="preview" class="note good" role="status">{{ preview.cards.map(titleOf).join(" · ") }}</p>
  </FormDialog>
</template>
