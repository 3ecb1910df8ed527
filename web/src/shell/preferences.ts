import { ref, watch, watchEffect } from "vue";
import { refresh } from "@/api/queries";
import { locale } from "@/i18n";

export const theme = ref<string>(localStorage.getItem("theme") ?? "system");

/** Each language's name for itself. */
export const languages: Record<string, string> = { en: "English", ru: "Русский" };

/** Applies the theme and the language, and remembers them in this browser. */
export function usePreferences(): void {
  const preferred = [localStorage.getItem("locale") ?? "", ...navigator.languages].map((tag) => tag.slice(0, 2));
  locale.value = preferred.find((language) => language in languages) ?? "en";

  watchEffect(() => {
    document.documentElement.lang = locale.value;
    document.documentElement.dataset.theme = theme.value;
  });
  watch(theme, (chosen) => localStorage.setItem("theme", chosen));
  watch(locale, (chosen) => {
    localStorage.setItem("locale", chosen);
    void refresh(); // the server writes labels and reasons in the language asked for
  });
}
