<script setup lang="ts">
import { Languages, LogOut, Monitor, Moon, ShieldCheck, Sun } from "@lucide/vue";
import { computed } from "vue";
import { useRouter } from "vue-router";
import { logOut, session } from "@/api/session";
import { locale } from "@/i18n";
import ActionMenu from "@/ui/ActionMenu.vue";
import type { MenuItem } from "@/ui/menu";
import { toastError } from "@/ui/toast";
import { t } from "./messages";
import type { NavLink } from "./navigation";
import { languages, theme } from "./preferences";

const { links = [] } = defineProps<{ links?: NavLink[] }>();
const router = useRouter();

const themes = [
  ["system", "themeSystem", Monitor],
  ["light", "themeLight", Sun],
  ["dark", "themeDark", Moon],
] as const;

const groups = computed<MenuItem[][]>(() => [
  links.map(({ label, icon, path }) => ({ label, icon, run: () => router.push(path) })),
  themes.map(([id, name, icon]) => ({ label: t(name), icon, checked: theme.value === id, run: () => (theme.value = id) })),
  Object.entries(languages).map(([id, label]) => ({
    label,
    icon: Languages,
    checked: locale.value === id,
    run: () => (locale.value = id),
  })),
  session.me?.method === "dev"
    ? []
    : [
        { label: t("operator"), icon: ShieldCheck, run: () => router.push("/operator") },
        { label: t("logOut"), icon: LogOut, run: () => logOut().catch(toastError) },
      ],
]);
</script>

<template>
  <ActionMenu :groups looks><slot /></ActionMenu>
</template>
