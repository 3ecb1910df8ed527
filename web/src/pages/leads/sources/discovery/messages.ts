import { defineMessages } from "@/i18n";

export const t = defineMessages("discovery", {
  title: { en: "Suggested channels", ru: "Каналы, которые стоит добавить" },
  hint: {
    en: "Your cards were forwarded from these, or link to them. Cards in the trash do not count.",
    ru: "Ваши карточки пересланы из них или ссылаются на них. Карточки в корзине не считаются.",
  },
  cards: {
    en: "Would have brought {n} card | Would have brought {n} cards",
    ru: "Принёс бы {n} карточку | Принёс бы {n} карточки | Принёс бы {n} карточек",
  },
  ofThemTaken: { en: "you took {n}", ru: "вы взяли {n}" },
  mentions: {
    en: "Named in {n} card | Named in {n} cards",
    ru: "Упомянут в {n} карточке | Упомянут в {n} карточках | Упомянут в {n} карточках",
  },
  example: { en: "See a card", ru: "Пример" },
  noHandle: {
    en: "Its address is not known: find it in Telegram, or among your account's chats.",
    ru: "Адрес неизвестен: найдите его в Telegram или среди чатов вашего аккаунта.",
  },
  add: { en: "Add {name}", ru: "Добавить {name}" },
  added: { en: "Added {name}", ru: "Добавлен {name}" },
  hide: { en: "Hide {name}", ru: "Скрыть {name}" },
  hidden: { en: "{name} will not be suggested again", ru: "{name} больше не будет предлагаться" },

  taken: { en: "Taken", ru: "Взято" },
  first: { en: "Had first", ru: "Был первым" },
  firstOf: {
    en: "Of the cards that it made or repeated, it published {first} of {all} first",
    ru: "Из карточек, которые он дал или повторил, первым опубликовал {first} из {all}",
  },
});
