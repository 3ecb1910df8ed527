<script setup lang="ts">
import { api, basedOn, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import { isMasked } from "@/api/session";
import { useSettings } from "@/api/settings";
import { t as common } from "@/i18n/common";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import LoadState from "@/ui/LoadState.vue";
import { t } from "./messages";

const emit = defineEmits<{ saved: [] }>();
const { data: settings, error } = useSettings();
const draft = useDraft("settings", () => ({ profile: settings.value?.profile ?? "" }));

async function save(): Promise<void> {
  await draft.save((body, seen) => unwrap(api.PATCH("/api/settings", { ...basedOn(seen), body })));
  emit("saved");
}
</script>

<template>
  <FormDialog :title="t('profile')" :submit-label="common('save')" :submit="save" :draft>
    <LoadState v-if="!settings" :error />
    <FormField
      v-else
      v-slot="field"
      name="profile"
      :label="t('profileLabel')"
      :hint="t(isMasked(settings.profile) ? 'correctMasked' : 'profileHint')"
    >
      <textarea
        v-model="draft.form.profile"
        v-bind="field"
        class="input"
        rows="10"
        :readonly="isMasked(settings.profile)"
        :placeholder="t('profileExample')"
      />
    </FormField>
  </FormDialog>
</template>
