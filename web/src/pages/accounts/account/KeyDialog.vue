<script setup lang="ts">
import { reactive, ref } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import AppDialog from "@/ui/AppDialog.vue";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { useLabels } from "@/ui/labels";
import WordsField from "@/ui/WordsField.vue";
import ClientSnippets from "./ClientSnippets.vue";
import { t } from "./messages";
import RolesField from "./RolesField.vue";
import type { Target } from "./snippets";

/** Makes a key, which starts out scoped to `queue` if that is given, and then shows it. */
const { queue } = defineProps<{ queue?: Target }>();
const emit = defineEmits<{ close: [] }>();

const dayMs = 86_400_000;
const openedAt = Date.now(); // so that a retry is the same request, and makes no second key
useLabels(() => ({ "scope.actions": common("actions") }));
const form = reactive({
  name: "",
  scoped: true,
  scope: { queues: queue ? [queue.name] : [], actions: ["send", "receive"] },
  roles: [] as string[],
  days: 0,
});
const added = ref<Schemas["Credentials"]>();

async function add(): Promise<void> {
  const body: Schemas["NewKey"] = {
    name: form.name,
    ...(form.scoped ? { scope: form.scope } : { roles: form.roles }),
    expiresAt: form.days ? openedAt + form.days * dayMs : undefined,
  };
  added.value = await unwrap(api.POST("/api/keys", { body }));
}
</script>

<template>
  <AppDialog v-if="added" :title="t('newKey')" wide @close="emit('close')">
    <div class="stack">
      <p class="note warn">{{ t("newKeyText") }}</p>
      <ClientSnippets :credentials="added" :queue />
    </div>
  </AppDialog>
  <FormDialog v-else :title="t('addKey')" :submit-label="common('add')" :submit="add" stays @close="emit('close')">
    <FormField v-slot="field" :label="common('name')" name="name" :hint="t('keyNameHint')">
      <input v-model.trim="form.name" v-bind="field" class="input" autocomplete="off" autocapitalize="none" maxlength="64" />
    </FormField>
    <FormField v-slot="field" :label="t('access')">
      <select v-model="form.scoped" v-bind="field" class="input">
        <option :value="true">{{ t("someQueues") }}</option>
        <option :value="false">{{ t("everything") }}</option>
      </select>
    </FormField>
    <template v-if="form.scoped">
      <WordsField v-model="form.scope.queues" :label="t('queues')" name="scope.queues" :hint="t('queuesHint')" />
      <fieldset class="stack tight" :aria-label="common('actions')">
        <label v-for="action in ['send', 'receive', 'manage'] as const" :key="action" class="row">
          <input v-model="form.scope.actions" type="checkbox" :value="action" />
          <span class="grow"
            >{{ action }} <span class="muted small">{{ t(action) }}</span></span
          >
        </label>
      </fieldset>
    </template>
    <template v-else>
      <p class="muted">{{ t("addKeyText") }}</p>
      <RolesField v-model="form.roles" />
    </template>
    <FormField v-slot="field" :label="t('expires')" name="expiresAt">
      <select v-model="form.days" v-bind="field" class="input">
        <option :value="0">{{ t("never") }}</option>
        <option v-for="days in [1, 7, 30, 90, 365]" :key="days" :value="days">{{ t("inDays", days) }}</option>
      </select>
    </FormField>
  </FormDialog>
</template>
