<script setup lang="ts">
import { reactive } from "vue";
import { useRouter } from "vue-router";
import { api, basedOn, unwrap } from "@/api/client";
import { t as common } from "@/i18n/common";
import { t as queues } from "@/pages/messaging/queues/messages";
import { defaultRegion } from "@/pages/messaging/queues/queues";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import SwitchField from "@/ui/SwitchField.vue";
import { t } from "./messages";
import { isFifoTopic, pathOfTopic } from "./topics";

const router = useRouter();
const form = reactive({ name: "", region: defaultRegion, contentDedup: false });

async function create(): Promise<void> {
  const attributes = isFifoTopic(form) ? { FifoTopic: "true", ContentBasedDeduplication: String(form.contentDedup) } : undefined;
  await router.push(
    pathOfTopic(await unwrap(api.POST("/api/topics", { ...basedOn(null), body: { name: form.name, region: form.region, attributes } }))),
  );
}
</script>

<template>
  <FormDialog :title="t('newTopic')" :submit-label="common('create')" :submit="create">
    <FormField v-slot="field" :label="common('name')" :hint="t('nameHint')">
      <input
        v-model.trim="form.name"
        v-bind="field"
        class="input"
        autocapitalize="none"
        pattern="[\w\-]+(\.fifo)?"
        maxlength="256"
        required
      />
    </FormField>
    <FormField v-slot="field" :label="queues('region')" name="region" :hint="t('regionHint')">
      <input v-model.trim="form.region" v-bind="field" class="input" autocapitalize="none" required />
    </FormField>
    <SwitchField v-if="isFifoTopic(form)" v-model="form.contentDedup" :label="queues('contentDedup')" />
  </FormDialog>
</template>
