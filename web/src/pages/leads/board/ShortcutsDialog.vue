<script setup lang="ts">
import { computed } from "vue";
import { canWrite } from "@/api/session";
import { t as common } from "@/i18n/common";
import AppDialog from "@/ui/AppDialog.vue";
import { t } from "./messages";

type Shortcut = [string, ...string[]];

const moves = (): Shortcut[] => [
  [t("take"), "T"],
  [t("notForMe"), "X"],
  [t("spam"), "S"],
  [t("keyArchive"), "E"],
  [t("moveTo"), "M"],
  [t("keyPick"), "V"],
  [common("undo"), "U"],
  [t("paste"), "Ctrl", "V"],
];
const shortcuts = computed<Shortcut[]>(() => [
  [t("keyStep"), "J", "K", "↓", "↑"],
  [t("keySide"), "H", "L", "←", "→"],
  [t("keyOpen"), "Enter", "Esc"],
  ...(canWrite.value ? moves() : []),
  [t("search"), "/"],
  [t("shortcuts"), "?"],
]);
</script>

<template>
  <AppDialog :title="t('shortcuts')">
    <ul class="stack tight">
      <li v-for="[action, ...keys] in shortcuts" :key="action" class="row">
        <span class="grow">{{ action }}</span><kbd v-for="key in keys" :key>{{ key }}</kbd>
      </li>
    </ul>
  </AppDialog>
</template>
