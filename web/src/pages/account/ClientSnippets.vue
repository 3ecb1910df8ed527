<script setup lang="ts">
import { ref } from "vue";
import CodeBlock from "@/ui/CodeBlock.vue";
import { t } from "./messages";
import { type ClientKey, snippets } from "./snippets";

defineProps<{ credentials: ClientKey }>();
const client = ref<keyof typeof snippets>("AWS CLI");
const revealed = ref(false);
</script>

<template>
  <div class="row">
    <select v-model="client" class="input fit" :aria-label="t('client')">
      <option v-for="(_, name) in snippets" :key="name">{{ name }}</option>
    </select>
    <label class="row push"><input v-model="revealed" type="checkbox" />{{ t("showSecret") }}</label>
  </div>
  <CodeBlock
    :text="snippets[client](revealed ? credentials : { ...credentials, secretKey: '•'.repeat(16) })"
    :copied="snippets[client](credentials)"
  />
</template>
