<script setup lang="ts">
import { t } from "@/i18n/common";
import { formatNumber } from "@/i18n/format";

/** Links that set the URL's `tab`, and drop the filters of the tab that is left. `kept` is the part of the query that stays. */
defineProps<{ tabs: { id: string; label: string; count?: number }[]; current: string; kept?: Record<string, string | undefined> }>();
</script>

<template>
  <nav :aria-label="t('sections')">
    <RouterLink
      v-for="tab in tabs"
      :key="tab.id"
      :to="{ query: { ...kept, tab: tab.id } }"
      :aria-current="tab.id === current ? 'page' : 'false'"
    >
      {{ tab.label }}
      <span v-if="tab.count !== undefined" class="badge numeric">{{ formatNumber(tab.count) }}</span>
    </RouterLink>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-wrap: wrap;
  flex: none;
  column-gap: 20px;
  box-shadow: inset 0 -1px var(--line);
}
a {
  display: flex;
  align-items: center;
  gap: 7px;
  padding: 6px 1px 9px;
  border-bottom: 2px solid transparent;
  outline-offset: -2px;
  color: var(--muted);
  font-weight: 500;
  text-decoration: none;
  white-space: nowrap;
}
a:hover {
  color: var(--text);
}
a[aria-current="page"] {
  border-color: var(--accent);
  color: var(--text);
}

@media (width < 760px) {
  nav {
    column-gap: 16px;
  }
}
</style>
