<script setup lang="ts">
import { onUnmounted } from "vue";
import { useAction } from "@/api/action";
import type { Conflicts } from "@/api/draft";
import { t } from "@/i18n/common";
import AppButton from "./AppButton.vue";
import AppDialog from "./AppDialog.vue";
import ConflictNote from "./ConflictNote.vue";
import ErrorNote from "./ErrorNote.vue";
import { toastError } from "./toast";

/** It closes when `submit` succeeds, and stays as it is, with the error, when that fails. */
const props = defineProps<{
  title: string;
  submitLabel: string;
  submit: () => Promise<unknown>;
  /** The draft that it edits, if it edits what exists. */
  draft?: Conflicts;
  danger?: boolean;
  disabled?: boolean;
  wide?: boolean;
  /** Leaves what follows a success to the parent. */
  stays?: boolean;
}>();
const emit = defineEmits<{ close: [] }>();

let closed = false;
onUnmounted(() => (closed = true));

const action = useAction(async () => {
  await props.submit().catch((error: unknown) => {
    if (closed) toastError(error); // or the user would take it for done
    throw error;
  });
  if (!props.stays) emit("close");
});
</script>

<template>
  <AppDialog :title :wide @close="emit('close')">
    <form class="stack" @submit.prevent="action.run()">
      <slot />
      <ConflictNote v-if="draft" :draft />
      <ErrorNote :error="action.error" />
      <div class="row">
        <AppButton class="push" @click="emit('close')">{{ t("cancel") }}</AppButton>
        <AppButton type="submit" :variant="danger ? 'danger' : 'primary'" :busy="action.busy" :disabled>{{ submitLabel }}</AppButton>
      </div>
    </form>
  </AppDialog>
</template>
