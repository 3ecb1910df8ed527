<script setup lang="ts">
import { computed, onUnmounted, reactive, ref, useTemplateRef, watch } from "vue";
import { attempt } from "@/api/action";
import { api, ApiError, at, type Schemas, unwrap } from "@/api/client";
import ErrorNote from "@/ui/ErrorNote.vue";
import FormDialog from "@/ui/FormDialog.vue";
import FormField from "@/ui/FormField.vue";
import { t } from "./messages";
import TelegramTerms from "./TelegramTerms.vue";

type SignIn = Schemas["TelegramSignIn"];

const scanMs = 3000;

const { hasApiId } = defineProps<{ hasApiId: boolean }>();
const emit = defineEmits<{ done: [account: SignIn] }>();

const form = reactive({ byPhone: false, phone: "", ownApi: !hasApiId, apiId: "", apiHash: "", answer: "" });
const signIn = ref<SignIn>();
const scanError = ref<Error>();
const answerInput = useTemplateRef<HTMLInputElement>("answerInput");
watch(answerInput, (input) => input?.focus());
const hint = computed<string | undefined>(() => {
  const { sentBy, passwordHint } = signIn.value ?? {};
  return sentBy ? t(sentBy) : passwordHint && t("passwordHint", { hint: passwordHint });
});

let closed = false;
let timer: number | undefined;

function start(): Promise<SignIn> {
  const own = form.ownApi ? { apiId: Number(form.apiId), apiHash: form.apiHash } : {};
  return unwrap(api.POST("/api/telegram/accounts", { body: { phone: form.byPhone ? form.phone : undefined, ...own } }));
}

function answer({ id, status }: SignIn): Promise<SignIn> {
  const body = status === "qr" ? {} : { [status]: form.answer };
  return unwrap(api.POST("/api/telegram/accounts/{id}/sign-in", { ...at({ id }), body }));
}

async function step(): Promise<void> {
  clearTimeout(timer);
  try {
    signIn.value = await (signIn.value ? answer(signIn.value) : start());
  } catch (error) {
    // The server has dropped the sign-in, so the next try starts anew.
    if (error instanceof ApiError && ["not_found", "already_signed_in"].includes(error.code)) signIn.value = undefined;
    throw error;
  } finally {
    if (closed) abandon();
    else if (signIn.value?.status === "qr") timer = window.setTimeout(watchForScan, scanMs);
  }
  form.answer = "";
  scanError.value = undefined;
  if (signIn.value.status === "active") emit("done", signIn.value);
}

function watchForScan(): void {
  step().catch((error: Error) => (scanError.value = error));
}

function abandon(): void {
  const { id, status } = signIn.value ?? {};
  if (id && status !== "active") void attempt(api.DELETE("/api/telegram/accounts/{id}", at({ id })));
}

onUnmounted(() => {
  closed = true;
  clearTimeout(timer);
  abandon();
});
</script>

<template>
  <FormDialog :title="t('signInTitle')" :submit-label="t('go')" :submit="step" :disabled="signIn?.status === 'qr'" stays>
    <template v-if="!signIn">
      <div class="note"><TelegramTerms /></div>
      <FormField v-slot="field" :label="t('way')">
        <select v-model="form.byPhone" v-bind="field" class="input">
          <option :value="false">{{ t("byQr") }}</option>
          <option :value="true">{{ t("byPhone") }}</option>
        </select>
      </FormField>
      <FormField v-if="form.byPhone" v-slot="field" :label="t('phone')" name="phone" :hint="t('phoneHint')">
        <input v-model.trim="form.phone" v-bind="field" class="input" type="tel" autocomplete="tel" required />
      </FormField>
      <label v-if="hasApiId" class="row"><input v-model="form.ownApi" type="checkbox" />{{ t("ownApi") }}</label>
      <template v-if="form.ownApi">
        <FormField v-slot="field" label="api_id" name="apiId">
          <input v-model.trim="form.apiId" v-bind="field" class="input" inputmode="numeric" pattern="\d{1,10}" required />
        </FormField>
        <FormField v-slot="field" label="api_hash" name="apiHash" :hint="t('apiHint')">
          <input v-model.trim="form.apiHash" v-bind="field" class="input" type="password" autocomplete="off" required />
        </FormField>
      </template>
    </template>
    <template v-else-if="signIn.qr">
      <p>{{ t("scan") }}</p>
      <svg role="img" :aria-label="t('byQr')" :viewBox="`-4 -4 ${signIn.qr.size + 8} ${signIn.qr.size + 8}`" class="qr">
        <path :d="signIn.qr.path" />
      </svg>
    </template>
    <FormField v-else-if="signIn.status === 'code'" v-slot="field" :label="t('code')" name="code" :hint>
      <input ref="answerInput" v-model="form.answer" v-bind="field" class="input" autocomplete="one-time-code" required />
    </FormField>
    <FormField v-else v-slot="field" :label="t('password')" name="password" :hint>
      <input ref="answerInput" v-model="form.answer" v-bind="field" class="input" type="password" autocomplete="off" required />
    </FormField>
    <ErrorNote :error="scanError" />
  </FormDialog>
</template>

<style scoped>
/* Black on white in the dark theme too, or a camera cannot read it. */
.qr {
  align-self: center;
  width: 240px;
  height: 240px;
  background: #fff;
  fill: #000;
  shape-rendering: crispEdges;
}
</style>
