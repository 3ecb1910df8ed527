<script setup lang="ts">
import { useRoute } from "vue-router";
import { loadSession, session } from "@/api/session";
import AppShell from "@/shell/AppShell.vue";
import ConnectionBanner from "@/shell/ConnectionBanner.vue";
import LoginView from "@/shell/LoginView.vue";
import { usePreferences } from "@/shell/preferences";
import ConfirmHost from "@/ui/ConfirmHost.vue";
import ToastHost from "@/ui/ToastHost.vue";

const route = useRoute();
usePreferences();
void loadSession();
</script>

<template>
  <ConnectionBanner />
  <AppShell v-if="session.me" />
  <template v-else-if="session.known">
    <main v-if="route.meta.withoutLogin" class="bare"><RouterView /></main>
    <LoginView v-else />
  </template>
  <ConfirmHost />
  <ToastHost />
</template>

<style scoped>
.bare {
  flex: 1;
  min-height: 0;
  background: var(--surface);
}
</style>
