<script setup lang="ts">
import SafeLink from "@/ui/SafeLink.vue";
import { t } from "./messages";
</script>

<template>
  <div class="stack tight small">
    <p>{{ t("termsAllowed") }}</p>
    <p>{{ t("termsAi") }}</p>
    <p>{{ t("termsRisk") }}</p>
    <p>{{ t("termsTrust") }}</p>
    <p>
      <SafeLink to="https://core.telegram.org/api/terms">{{ t("termsLink") }}</SafeLink>
    </p>
  </div>
</template>
