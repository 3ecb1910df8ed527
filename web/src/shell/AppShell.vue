<script setup lang="ts">
import { loginRefused } from "@/api/client";
import { useServerEvents } from "@/api/events";
import { t } from "./messages";
import PhoneBar from "./PhoneBar.vue";
import ReloginDialog from "./ReloginDialog.vue";
import SideBar from "./SideBar.vue";

useServerEvents();
</script>

<template>
  <div class="shell">
    <a class="skip" href="#content">{{ t("skip") }}</a>
    <SideBar class="wide-only" />
    <main id="content" tabindex="-1"><RouterView /></main>
    <PhoneBar class="narrow-only" />
    <ReloginDialog v-if="loginRefused" />
  </div>
</template>

<style scoped>
.shell {
  display: flex;
  flex: 1;
  min-height: 0;
}
main {
  flex: 1;
  min-width: 0;
  min-height: 0;
  margin: 8px 8px 8px 0;
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: var(--radius-large);
  background: var(--surface);
  box-shadow: var(--shadow);
}
.skip {
  position: fixed;
  top: 8px;
  left: 8px;
  z-index: 60;
  padding: 8px 12px;
  border-radius: var(--radius);
  background: var(--raised);
}
.skip:not(:focus) {
  translate: 0 -60px;
}

@media (width < 760px) {
  .shell {
    flex-direction: column;
  }
  main {
    margin: 0;
    border: 0;
    border-radius: 0;
  }
}
</style>
