<script setup lang="ts">
import { FileUp } from "@lucide/vue";
import { computed, ref } from "vue";
import { ApiError, type Schemas } from "@/api/client";
import { formatBytes } from "@/i18n/format";
import AppButton from "@/ui/AppButton.vue";
import ErrorNote from "@/ui/ErrorNote.vue";
import PageSection from "@/ui/PageSection.vue";
import { progressOf, useImports } from "./imports";
import { t } from "./messages";
import { latest, options, upload } from "./upload";

const charsets = ["windows-1251", "koi8-r", "windows-1252", "ibm866", "utf-16"];
const over = ref(false);
const imports = useImports();
const mine = computed<Schemas["Import"] | undefined>(() =>
  imports.value.find(({ status, name }) => status === "running" && name === latest.value?.name),
);
const needsCharset = computed(() => upload.error instanceof ApiError && upload.error.code === "not_utf8");

function take(files?: FileList | null): void {
  over.value = false;
  if (files?.length) void upload.run([...files], options.charset);
}

function onChoose(event: Event): void {
  const input = event.target as HTMLInputElement;
  take(input.files);
  input.value = ""; // or choosing the same file again would do nothing
}

function repeatWithOld(files: File[], charset: string): void {
  options.keepOld = true;
  void upload.run(files, charset);
}
</script>

<template>
  <PageSection
    class="panel padded"
    :title="t('importTitle')"
    :hint="t('importHint')"
    @dragover.prevent="over = true"
    @dragleave="over = false"
    @drop.prevent="take($event.dataTransfer?.files)"
  >
    <div v-if="upload.busy && latest" class="zone">
      <span class="truncate">{{ t("uploading", { name: latest.name }) }}</span>
      <progress :value="progressOf(mine) ?? 0" :aria-label="t('running')" />
      <span class="muted small numeric">{{ formatBytes(mine?.bytesRead ?? 0) }} / {{ formatBytes(latest.size) }}</span>
    </div>
    <label v-else class="zone muted" :class="{ over }">
      <FileUp />{{ t("drop") }}
      <input class="unseen" type="file" multiple @change="onChoose" />
    </label>
    <div v-if="needsCharset && latest" class="note bad row wrap" role="alert">
      {{ t("notUtf8", { name: latest.name }) }}
      <AppButton @click="upload.run(latest.files, options.charset || 'windows-1251')">
        {{ t("againAs", { charset: (options.charset || "windows-1251").toUpperCase() }) }}
      </AppButton>
    </div>
    <ErrorNote v-else :error="upload.error" />
    <div v-if="latest?.report?.old" class="note warn row wrap" role="status">
      {{ t("tooOld", latest.report.old) }}
      <AppButton @click="repeatWithOld(latest.files, latest.charset)">{{ t("againWithOld") }}</AppButton>
    </div>
    <p v-if="latest?.report?.passedOver" class="note warn" role="status">{{ latest.report.passedOver }}</p>
    <p v-else-if="latest?.report?.hint && !latest.report.old" class="note warn" role="status">{{ latest.report.hint }}</p>
    <div class="row">
      <label class="row grow"><input v-model="options.keepOld" type="checkbox" />{{ t("keepOld") }}</label>
      <select v-model="options.charset" class="input fit" :aria-label="t('charset')">
        <option value="">UTF-8</option>
        <option v-for="charset in charsets" :key="charset" :value="charset">{{ charset.toUpperCase() }}</option>
      </select>
    </div>
  </PageSection>
</template>

<style scoped>
.zone {
  position: relative;
  display: flex;
  flex-direction: column;
  align-items: center;
  justify-content: center;
  gap: 6px;
  height: 96px;
  padding: 0 24px;
  border: 1px dashed var(--line-strong);
  border-radius: var(--radius);
  background: var(--sunken);
  text-align: center;
}
.zone .truncate {
  max-width: 100%;
}
label.zone {
  cursor: pointer;
}
label.zone:is(:hover, :has(:focus-visible), .over) {
  border-color: var(--accent);
  background: var(--accent-soft);
  color: var(--accent);
}
</style>
