<script setup lang="ts">
import { Menu } from "@lucide/vue";
import { computed } from "vue";
import { t } from "./messages";
import { linksOf, type NavLink } from "./navigation";
import UserMenu from "./UserMenu.vue";

const fitting = 4;
const links = computed<NavLink[]>(() => linksOf("leads", "queues", "manage"));
</script>

<template>
  <nav :aria-label="t('navigation')">
    <RouterLink
      v-for="link in links.slice(0, fitting)"
      :key="link.path"
      :to="link.path"
      class="item"
      :class="{ current: $route.path.startsWith(link.path) }"
    >
      <component :is="link.icon" />{{ link.label }}
    </RouterLink>
    <UserMenu :links="links.slice(fitting)">
      <button class="item"><Menu />{{ t("more") }}</button>
    </UserMenu>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  padding-bottom: env(safe-area-inset-bottom);
  border-top: 1px solid var(--line);
  background: var(--surface);
}
.item {
  display: flex;
  flex: 1;
  flex-direction: column;
  align-items: center;
  padding: 8px 0 4px;
  outline-offset: -2px;
  color: var(--muted);
  font-size: 11px;
  font-weight: 500;
  text-decoration: none;
}
.item svg.lucide {
  width: 20px;
  height: 20px;
}
.current {
  color: var(--accent);
}
</style>
