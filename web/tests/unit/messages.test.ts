import { expect, test } from "vitest";
import { catalogues, defineMessages, locale } from "@/i18n";

import.meta.glob(["@/**/messages.ts", "@/i18n/common.ts", "@/pages/leads/settings/fields.ts"], { eager: true });

const placeholders = (text: string): string[] => [...new Set(text.match(/\{\w+\}/g))].sort();
const forms = (text: string): number => text.split("|").length;

test("every text is in both languages, with the same placeholders and all its plural forms", () => {
  expect(catalogues.size).toBeGreaterThan(10);
  for (const [name, catalogue] of catalogues) {
    const t = defineMessages(name, catalogue);
    for (const [key, { en, ru }] of Object.entries(catalogue)) {
      expect(placeholders(ru), `${name}.${key}`).toEqual(placeholders(en));
      expect([forms(en), forms(ru)], `${name}.${key}`).toEqual(forms(en) > 1 ? [2, 3] : [1, 1]);
      // A Russian noun's ending depends on the number before it. Short words are units and prepositions.
      if (forms(ru) === 1) expect(ru, `${name}.${key}`).not.toMatch(/\{(n|count|total)\} [а-яё]{4,}/);
      for (const language of ["en", "ru"]) {
        locale.value = language;
        // A text that does not compile, as one with a bare @, throws here.
        expect(t(key, { n: 1, ...Object.fromEntries(placeholders(en).map((held) => [held.slice(1, -1), 1])) })).toMatch(/^[^{}]+$/);
      }
    }
  }
});

test("Russian picks among three plural forms", () => {
  const t = defineMessages("plurals", { cards: { en: "{n} card | {n} cards", ru: "{n} карточка | {n} карточки | {n} карточек" } });
  locale.value = "ru";
  expect([0, 1, 2, 5, 11, 21, 112].map((n) => t("cards", n))).toEqual([
    "0 карточек",
    "1 карточка",
    "2 карточки",
    "5 карточек",
    "11 карточек",
    "21 карточка",
    "112 карточек",
  ]);
});
