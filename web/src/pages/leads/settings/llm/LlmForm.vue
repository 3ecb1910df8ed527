<script setup lang="ts">
import { PlugZap } from "@lucide/vue";
import { ref, watch } from "vue";
import { useAction } from "@/api/action";
import { api, basedOn, type Schemas, unwrap } from "@/api/client";
import { canWrite, isAdmin } from "@/api/session";
import { t as common } from "@/i18n/common";
import { formatNumber, formatTime } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import { confirm } from "@/ui/confirm";
import ErrorNote from "@/ui/ErrorNote.vue";
import FormField from "@/ui/FormField.vue";
import { leavesKey, llmDraft } from "../draft";
import { t } from "./messages";

const { llm } = defineProps<{ llm: Schemas["LLM"] }>();
const { form } = llmDraft;

const trial = ref<Schemas["Trial"]>();
watch(
  () => JSON.stringify({ ...form }),
  () => (trial.value = undefined),
);

const test = useAction(async () => {
  trial.value = undefined;
  trial.value = await unwrap(api.POST("/api/llm/test", { body: { ...form } }));
});

function disconnect(): void {
  const seen = basedOn({ url: llm.url, model: llm.model });
  const run = (): Promise<void> => unwrap(api.DELETE("/api/llm", seen)).then(() => llmDraft.discard());
  confirm({ title: t("disconnectTitle"), text: t("disconnectText"), label: t("disconnect"), run });
}
</script>

<template>
  <form class="panel padded stack" @submit.prevent="test.run()">
    <fieldset class="pair" :disabled="!isAdmin || !canWrite">
      <FormField v-slot="field" :label="t('url')">
        <input v-model.trim="form.url" v-bind="field" class="input" inputmode="url" placeholder="https://api.openai.com/v1" required />
      </FormField>
      <FormField v-slot="field" :label="t('model')">
        <input v-model.trim="form.model" v-bind="field" class="input" autocapitalize="none" autocomplete="off" required />
      </FormField>
      <FormField v-slot="field" :label="t('apiKey')" :hint="t(leavesKey ? 'keyLeft' : llm.hasKey ? 'keyKept' : 'keyHint')">
        <input v-model.trim="form.apiKey" v-bind="field" class="input" type="password" autocomplete="new-password" />
      </FormField>
      <FormField v-slot="field" :label="t('dailyCap')" :hint="t('callsToday', { count: formatNumber(llm.callsToday) })">
        <input v-model="form.dailyCap" v-bind="field" class="input" type="number" min="0" required />
      </FormField>
      <FormField v-slot="field" :label="t('timeout')" :hint="t('timeoutHint')">
        <input v-model="form.timeoutSeconds" v-bind="field" class="input" type="number" min="5" max="140" required />
      </FormField>
      <FormField v-slot="field" :label="t('maxTokens')" :hint="t('maxTokensHint')">
        <input v-model="form.maxOutputTokens" v-bind="field" class="input" type="number" min="256" max="100000" required />
      </FormField>
    </fieldset>
    <p v-if="llm.resumesAt" class="note warn">
      {{ t(llm.state === "waiting" ? "waitingUntil" : "restingUntil", { time: formatTime(llm.resumesAt) }) }}
    </p>
    <ErrorNote :error="test.error" />
    <p v-if="trial" class="note" :class="trial.ok ? 'good' : 'bad'" role="status">
      {{ trial.ok ? t("works", { ms: formatNumber(trial.tookMs), title: trial.title }) : trial.detail }}
    </p>
    <p v-else-if="llm.lastError && llm.lastErrorAt" :class="llm.state === 'ready' ? 'muted' : 'problem'" class="small">
      {{ t("lastError", { time: formatTime(llm.lastErrorAt), error: llm.lastError }) }}
    </p>
    <div v-if="isAdmin && canWrite" class="row wrap">
      <AppButton type="submit" :icon="PlugZap" :busy="test.busy">{{ t("test") }}</AppButton>
      <AppButton v-if="llm.state !== 'off'" class="push" variant="ghost" @click="disconnect">{{ t("disconnect") }}</AppButton>
    </div>
    <p v-else-if="!isAdmin" class="muted small">{{ common("adminOnly") }}</p>
  </form>
</template>

<style scoped>
.pair {
  grid-template-columns: repeat(auto-fit, minmax(max(190px, 40%), 1fr));
}
</style>
