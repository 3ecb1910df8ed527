import type { Schemas } from "@/api/client";
import { defineMessages } from "@/i18n";

export type Settings = Schemas["Settings"];
/** The profile and the templates are edited on the board. */
export type SettingName = Exclude<keyof Settings, "profile" | "replyTemplates">;
export type Section = "refusing" | "requiredPay" | "currency" | "archive" | "vocabulary" | "learning" | "ai";

/** Where each setting is shown, in this order. A setting that the server gains is a type error until it has a place. */
const places: Record<SettingName, Section> = {
  wantedType: "refusing",
  stopPhrases: "refusing",
  blockedAuthors: "refusing",
  minLen: "refusing",
  offersOnly: "refusing",
  blockResumes: "refusing",
  similarDedup: "refusing",
  minBudget: "requiredPay",
  budgetRequiredHire: "requiredPay",
  budgetRequiredOrder: "requiredPay",
  conversionOn: "currency",
  targetCurrency: "currency",
  autoArchive: "archive",
  archiveAfterDays: "archive",
  rejectDays: "archive",
  hireMarkers: "vocabulary",
  resumeMarkers: "vocabulary",
  levelTerms: "vocabulary",
  mlEnabled: "learning",
  aiEnabled: "ai",
  aiFilterEnabled: "ai",
  domainKeywords: "ai",
};

export function settingsIn(section: Section): SettingName[] {
  return (Object.keys(places) as SettingName[]).filter((name) => places[name] === section);
}

export function settingLabels(): Record<string, string> {
  return Object.fromEntries((Object.keys(places) as SettingName[]).map((name) => [name, labelOf(name)]));
}

export const labelOf = defineMessages("settingLabels", {
  wantedType: { en: "Kind of work", ru: "Тип работы" },
  stopPhrases: { en: "Stop phrases", ru: "Стоп-фразы" },
  blockedAuthors: { en: "Blocked authors", ru: "Скрытые авторы" },
  offersOnly: { en: "Offers of work only", ru: "Только предложения работы" },
  minBudget: { en: "Least pay a month", ru: "Минимальная оплата в месяц" },
  minLen: { en: "Shortest post", ru: "Минимальная длина" },
  blockResumes: { en: "Refuse résumés", ru: "Отсеивать резюме" },
  similarDedup: { en: "Refuse reposts", ru: "Отсеивать репосты" },
  budgetRequiredHire: { en: "Vacancies must state pay", ru: "Вакансии только с суммой" },
  budgetRequiredOrder: { en: "Orders must state a budget", ru: "Заказы только с бюджетом" },
  conversionOn: { en: "Convert pay", ru: "Пересчитывать оплату" },
  targetCurrency: { en: "Your currency", ru: "Ваша валюта" },
  autoArchive: { en: "Archive old cards", ru: "Автоархив" },
  archiveAfterDays: { en: "Archive after, days", ru: "Срок до архива, дней" },
  rejectDays: { en: "Keep rejects, days", ru: "Хранить отсев, дней" },
  hireMarkers: { en: "Signs of a vacancy", ru: "Признаки вакансии" },
  resumeMarkers: { en: "Signs of a résumé", ru: "Признаки резюме" },
  levelTerms: { en: "Levels", ru: "Грейды" },
  mlEnabled: { en: "Let the model decide", ru: "Доверять решения модели" },
  aiEnabled: { en: "Read posts with AI", ru: "Разбирать посты с помощью ИИ" },
  aiFilterEnabled: { en: "Filter by your field", ru: "Фильтровать по вашей сфере" },
  domainKeywords: { en: "Your field", ru: "Ваша сфера" },
});

export const hintOf = defineMessages("settingHints", {
  wantedType: { en: "An order is a one-off job.", ru: "Заказ — это разовая работа." },
  stopPhrases: { en: "A post with any of these is refused, in any letter case.", ru: "Пост с любой из них отсеивается. Регистр не важен." },
  blockedAuthors: {
    en: "Their posts are refused. Give a handle or a whole name.",
    ru: "Их посты отсеиваются. Укажите ник или имя целиком.",
  },
  offersOnly: {
    en: "Refuses adverts, courses, people selling their own time, news, chat and closed jobs.",
    ru: "Отсеивает рекламу, курсы, предложения своих услуг, новости, болтовню и закрытые вакансии.",
  },
  minBudget: {
    en: "In {currency}. A month is 168 hours or 21 days. A post that names no pay passes.",
    ru: "В {currency}. Месяц — это 168 часов или 21 день. Пост без суммы проходит.",
  },
  minLen: { en: "In characters. A shorter post is refused.", ru: "В символах. Пост короче отсеивается." },
  blockResumes: { en: "Posts by people who are looking for work.", ru: "Посты тех, кто сам ищет работу." },
  similarDedup: {
    en: "Copies with small edits. Exact copies are always refused.",
    ru: "Копии с небольшими правками. Точные копии отсеиваются всегда.",
  },
  budgetRequiredHire: { en: "A vacancy that names no amount is refused.", ru: "Вакансия без суммы отсеивается." },
  budgetRequiredOrder: { en: "An order that names no amount is refused.", ru: "Заказ без суммы отсеивается." },
  conversionOn: { en: "A new card also shows its pay in your currency.", ru: "Новая карточка покажет оплату и в вашей валюте." },
  targetCurrency: { en: "The least pay and boards' rules use it too.", ru: "В ней же заданы минимальная оплата и правила досок." },
  autoArchive: {
    en: "Old cards leave the inbox, and old posts are refused on arrival.",
    ru: "Старые карточки уходят из входящих, а старые посты сразу отсеиваются.",
  },
  archiveAfterDays: { en: "Counted from the day of the post.", ru: "Считается с даты поста." },
  rejectDays: {
    en: "Until then a refused post can be found and returned.",
    ru: "Пока срок не вышел, отсеянный пост можно найти и вернуть.",
  },
  hireMarkers: { en: "Words that tell a vacancy from an order.", ru: "Слова, отличающие вакансию от заказа." },
  resumeMarkers: { en: "Words that tell a résumé from an offer.", ru: "Слова, отличающие резюме от предложения." },
  levelTerms: { en: "Words that name seniority.", ru: "Слова, обозначающие уровень." },
  mlEnabled: {
    en: "It learns from your triage, and refuses spam or files a card only when it is sure.",
    ru: "Она учится на ваших действиях и отсеивает спам или раскладывает карточки, только когда уверена.",
  },
  aiEnabled: {
    en: "With no LLM connected, the built-in parser reads them.",
    ru: "Пока LLM не подключена, их разбирает встроенный парсер.",
  },
  aiFilterEnabled: { en: "The LLM refuses jobs that clearly lie outside it.", ru: "LLM отсеивает работу, явно к ней не относящуюся." },
  domainKeywords: { en: "A few words for the LLM, such as “backend, Go”.", ru: "Несколько слов для LLM, например «бэкенд, Go»." },
});
