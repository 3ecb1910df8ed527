import { defineMessages } from "@/i18n";

export const t = defineMessages("processing", {
  title: { en: "Processing", ru: "Обработка" },
  queue: { en: "Queue", ru: "Очередь" },
  rejects: { en: "Rejects", ru: "Отсев" },

  lastDay: { en: "The last 24 hours", ru: "За последние сутки" },
  posts: { en: "post processed | posts processed", ru: "пост обработан | поста обработано | постов обработано" },
  cards: { en: "became a card | became cards", ru: "стал карточкой | стали карточками | стали карточками" },
  noPosts: {
    en: "No posts yet. When they arrive, this shows where they went.",
    ru: "Постов пока не было. Когда они придут, здесь будет видно, куда они делись.",
  },

  total: { en: "Waiting", ru: "Ожидают" },
  new: { en: "New", ru: "Новые" },
  filtered: { en: "Awaiting AI", ru: "Ждут ИИ" },
  forced: { en: "returned", ru: "возвращено" },
  oldestShown: { en: "The oldest {shown} of {total}", ru: "Самые старые {shown} из {total}" },
  queueEmpty: { en: "Nothing is waiting", ru: "Очередь пуста" },
  queueEmptyText: {
    en: "Every post has become a card or a reject. New ones pass through here in seconds.",
    ru: "Каждый пост стал карточкой или попал в отсев. Новые проходят очередь за секунды.",
  },
  addSources: { en: "Add sources", ru: "Добавить источники" },

  search: { en: "Search rejects", ru: "Поиск по отсеву" },
  stage: { en: "Stage", ru: "Этап" },
  anyStage: { en: "All stages", ru: "Все этапы" },
  channel: { en: "Channel", ru: "Канал" },
  anyChannel: { en: "All channels", ru: "Все каналы" },
  resetFilters: { en: "Reset the filters", ru: "Сбросить фильтры" },
  noRejects: { en: "No rejects", ru: "Отсев пуст" },
  noRejectsText: {
    en: "A refused post stays here with its reason for as long as the settings say, and you can return it.",
    ru: "Отклонённый пост хранится здесь вместе с причиной, сколько задано в настройках, и его можно вернуть.",
  },
  clear: { en: "Clear", ru: "Очистить" },
  clearTitle: { en: "Clear the rejects?", ru: "Очистить отсев?" },
  clearText: {
    en: "{n} reject is deleted for good, whatever the filters show. | All {n} rejects are deleted for good, whatever the filters show.",
    ru: "{n} запись будет удалена навсегда, независимо от фильтров. | {n} записи будут удалены навсегда, независимо от фильтров. | {n} записей будут удалены навсегда, независимо от фильтров.",
  },
  deleted: { en: "The reject is deleted", ru: "Запись удалена" },
  restored: { en: "The reject is back", ru: "Запись восстановлена" },
  return: { en: "Return", ru: "Вернуть" },
  returnTitle: { en: "Return to processing", ru: "Вернуть в обработку" },
  returnText: { en: "The post skips the filters and becomes a card.", ru: "Пост минует фильтры и станет карточкой." },
  returnReason: { en: "Why was the verdict wrong? (optional)", ru: "Почему решение неверно? (необязательно)" },
  returned: { en: "Returned", ru: "Возвращено" },
  returnedToast: { en: "Returned: it will be on the board in a moment", ru: "Возвращено: скоро появится на доске" },
  firstCard: { en: "Open the first card", ru: "Открыть первую карточку" },
  fullText: { en: "Show the full text", ru: "Показать полностью" },
  lessText: { en: "Show less", ru: "Свернуть" },
  original: { en: "Open the post", ru: "Открыть пост" },
});
