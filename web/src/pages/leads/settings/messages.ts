import { defineMessages } from "@/i18n";

export const t = defineMessages("settings", {
  title: { en: "Settings", ru: "Настройки" },
  filters: { en: "Filters", ru: "Фильтры" },
  cards: { en: "Cards", ru: "Карточки" },
  models: { en: "Models", ru: "Модели" },
  alerts: { en: "Alerts", ru: "Уведомления" },

  authorsHidden: {
    en: "To see or change them takes the role pii-viewer.",
    ru: "Чтобы видеть и менять этот список, нужна роль pii-viewer.",
  },
  refusing: { en: "What to refuse", ru: "Что отсеивать" },
  requiredPay: { en: "Pay", ru: "Оплата" },
  currency: { en: "Currency", ru: "Валюта" },
  archive: { en: "Archive", ru: "Архив" },
  vocabulary: { en: "Vocabulary", ru: "Словари" },
  learning: { en: "The learning model", ru: "Обучаемая модель" },
  ai: { en: "AI", ru: "ИИ" },

  both: { en: "Vacancies and orders", ru: "Вакансии и заказы" },
  hire: { en: "Vacancies only", ru: "Только вакансии" },
  order: { en: "Orders only", ru: "Только заказы" },
  fetchedRates: { en: "Bank of Russia rates of {date}.", ru: "Курсы Банка России на {date}" },
  bundledRates: { en: "The rates are the built-in ones, of {date}.", ru: "Используются встроенные курсы на {date}" },

  unsaved: {
    en: "{n} unsaved change | {n} unsaved changes",
    ru: "{n} несохранённое изменение | {n} несохранённых изменения | {n} несохранённых изменений",
  },
  discard: { en: "Discard", ru: "Сбросить" },
  lost: {
    en: "Would have refused {n} card | Would have refused {n} cards",
    ru: "Отсеялась бы {n} карточка | Отсеялись бы {n} карточки | Отсеялось бы {n} карточек",
  },
  gained: {
    en: "Would have let {n} reject through | Would have let {n} rejects through",
    ru: "Прошёл бы {n} отсеянный пост | Прошли бы {n} отсеянных поста | Прошло бы {n} отсеянных постов",
  },
  onlyNewPosts: {
    en: "Saving changes what happens to new posts. These stay where they are.",
    ru: "Сохранение подействует на новые посты. Эти останутся на своих местах.",
  },
  onlyNewPostsArchived: {
    en: "Saving refuses only new posts. Those of these that are past the archive age leave the inbox.",
    ru: "Отсеиваться будут только новые посты. Те из этих, что старше срока автоархива, уйдут из входящих.",
  },
  archives: {
    en: "{n} card in the inbox will be archived. | {n} cards in the inbox will be archived.",
    ru: "{n} карточка из входящих уйдёт в архив. | {n} карточки из входящих уйдут в архив. | {n} карточек из входящих уйдут в архив.",
  },
  purgesRejects: {
    en: "{n} reject will be deleted for good. | {n} rejects will be deleted for good.",
    ru: "{n} отсеянный пост будет удалён навсегда. | {n} отсеянных поста будут удалены навсегда. | {n} отсеянных постов будут удалены навсегда.",
  },
  saveTitle: { en: "Save these changes?", ru: "Сохранить изменения?" },
  saveAnyway: { en: "Save anyway", ru: "Всё равно сохранить" },

  tryTitle: { en: "Try a post", ru: "Проверить пост" },
  tryHint: { en: "See what would become of it. Nothing is stored.", ru: "Узнайте, что с ним станет. Ничего не сохраняется." },
  postText: { en: "The post's text", ru: "Текст поста" },
  useExample: { en: "Use an example", ru: "Подставить пример" },
  example: {
    en: "Hiring a Senior Go developer, remote\nStack: Go, PostgreSQL, Kafka\nSalary: $5000–6500 a month\nContact: {'@'}anna_hiring",
    ru: "Вакансия: Senior Go-разработчик, удалённо\nСтек: Go, PostgreSQL, Kafka\nЗарплата: 300–400к на руки\nКонтакты: {'@'}anna_hiring",
  },
  withUnsaved: { en: "With your unsaved changes.", ru: "С учётом несохранённых изменений." },
  withoutLlm: {
    en: "The LLM is not asked here, and may judge a real post otherwise.",
    ru: "Здесь LLM не вызывается, и настоящий пост она может оценить иначе.",
  },
  digest: {
    en: "The post lists {n} job | The post lists {n} jobs",
    ru: "В посте {n} предложение | В посте {n} предложения | В посте {n} предложений",
  },
  becomesCard: { en: "Becomes a card", ru: "Станет карточкой" },
  firstCard: { en: "Open the first card", ru: "Открыть первую карточку" },
  refused: { en: "Refused", ru: "В отсев" },

  ready: { en: "Ready", ru: "Готова" },
  untrained: { en: "Still learning", ru: "Ещё учится" },
  untrainedText: {
    en: "Take cards and mark spam on the board. It can start to decide once it has seen five of each.",
    ru: "Берите карточки в работу и отмечайте спам на доске. Модель сможет решать, когда увидит по пять примеров того и другого.",
  },
  spamMode: { en: "Spam", ru: "Спам" },
  flags: { en: "Only flags", ru: "Только помечает" },
  refuses: { en: "Refuses", ru: "Отсеивает" },
  flagsMistaken: {
    en: "It takes {mistaken} of your {checked} recent cards and examples for spam. Mark any that are: it refuses posts only while it would lose under 1% of the real ones.",
    ru: "Среди ваших недавних карточек и примеров она принимает за спам {mistaken} из {checked}. Если это спам, отметьте его: модель отсеивает, только пока теряет меньше 1% настоящих постов.",
  },
  flagsUnsure: {
    en: "It is not sure enough to refuse a post yet. Mark more spam, and take the cards that you want.",
    ru: "Она пока недостаточно уверена, чтобы отсеивать. Отмечайте спам и берите нужные карточки в работу.",
  },
  status: { en: "Status", ru: "Состояние" },
  examples: { en: "Examples learned", ru: "Изучено примеров" },
  mlDecisions: { en: "Decisions by the model", ru: "Решений модели" },
  llmDecisions: { en: "Decisions by the LLM", ru: "Решений LLM" },
  localDecisions: { en: "Read by the built-in parser", ru: "Разобрано встроенным парсером" },
  forget: { en: "Forget everything", ru: "Забыть всё" },
  forgetTitle: { en: "Make the model forget everything?", ru: "Стереть всё, чему научилась модель?" },
});
