import { createI18n } from "vue-i18n";

export type Locale = "ru" | "en";

/** Texts in vue-i18n's syntax. A plural has two forms in English and three in Russian, separated by "|". */
export type Catalogue = Record<string, Record<Locale, string>>;

/** A number picks the plural form and fills `{n}`; so does a value named `n`. */
export type Translate<Key> = (key: Key, values?: number | Record<string, string | number>) => string;

const russianForms = new Intl.PluralRules("ru");

function russianForm(count: number, forms: number): number {
  const form = russianForms.select(count);
  return Math.min(form === "one" ? 0 : form === "many" ? 2 : 1, forms - 1);
}

const i18n = createI18n<false>({ legacy: false, locale: "en", pluralRules: { ru: russianForm } }).global;

export const locale = i18n.locale;

/** Every catalogue that has been loaded, by its name. */
export const catalogues = new Map<string, Catalogue>();

/** Registers a part of the app's texts, and returns a `t` that knows their keys. */
export function defineMessages<T extends Catalogue>(name: string, catalogue: T): Translate<keyof T & string> {
  catalogues.set(name, catalogue);
  for (const language of ["ru", "en"] as const) {
    const texts = Object.entries(catalogue).map(([key, text]) => [key, text[language]]);
    i18n.mergeLocaleMessage(language, { [name]: Object.fromEntries(texts) });
  }
  return (key, values = {}) => {
    const named = typeof values === "number" ? { n: values } : values;
    if (typeof named.n !== "number") return i18n.t(`${name}.${key}`, named);
    return i18n.t(`${name}.${key}`, { ...named, n: named.n.toLocaleString(locale.value) }, named.n);
  };
}
