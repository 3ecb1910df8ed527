import { defineMessages } from "@/i18n";

export const t = defineMessages("topics", {
  title: { en: "Topics", ru: "Топики" },
  newTopic: { en: "New topic", ru: "Новый топик" },
  none: { en: "No topics yet", ru: "Топиков пока нет" },
  noneText: {
    en: "A topic gives each message to every queue that is subscribed to it. Create one here, or with any SNS client.",
    ru: "Топик передаёт сообщение всем подписанным очередям. Создайте его здесь или любым клиентом SNS.",
  },
  nameHint: {
    en: "Letters, digits, hyphens and underscores. A name that ends in .fifo makes a FIFO topic.",
    ru: "Латинские буквы, цифры, дефисы и подчёркивания. Имя с окончанием .fifo создаёт топик FIFO.",
  },
  regionHint: { en: "A client finds the topic only in this region.", ru: "Клиент найдёт топик только в этом регионе." },
  missing: { en: "No such topic", ru: "Такого топика нет" },
  deleted: { en: "This topic has been deleted", ru: "Этот топик удалён" },
  deleteText: {
    en: "Its subscriptions are deleted too. The queues keep their messages.",
    ru: "Его подписки тоже будут удалены. Сообщения в очередях останутся.",
  },

  subscriptions: { en: "Subscriptions", ru: "Подписки" },
  noSubscriptions: {
    en: "No queue is subscribed, so what is published is dropped.",
    ru: "Подписок нет, поэтому опубликованное никуда не попадёт.",
  },
  subscribe: { en: "Subscribe a queue", ru: "Подписать очередь" },
  editSubscription: { en: "Subscription of {name}", ru: "Подписка очереди {name}" },
  unsubscribe: { en: "Unsubscribe", ru: "Отписать" },
  unsubscribeTitle: { en: "Unsubscribe {name}?", ru: "Отписать {name}?" },
  unsubscribeText: { en: "It gets nothing that is published from now on.", ru: "Новые публикации в неё попадать не будут." },
  queue: { en: "Queue", ru: "Очередь" },
  raw: { en: "Raw delivery", ru: "Без конверта" },
  rawHint: {
    en: "The queue gets the message itself, not SNS's JSON envelope.",
    ru: "Очередь получает само сообщение, а не JSON-конверт SNS.",
  },
  filter: { en: "Filter policy", ru: "Фильтр" },
  filterHint: { en: "In SNS's syntax. Without one, the queue gets everything.", ru: "В синтаксисе SNS. Без фильтра очередь получает всё." },
  onBody: { en: "Filter on the body", ru: "Фильтр по телу" },
  onBodyHint: { en: "Otherwise the filter looks at the attributes.", ru: "Иначе фильтр смотрит на атрибуты." },

  publish: { en: "Publish", ru: "Опубликовать" },
  publishMessage: { en: "Publish a message", ru: "Опубликовать сообщение" },
  subject: { en: "Subject", ru: "Тема" },
  published: {
    en: "Published to {n} queue | Published to {n} queues",
    ru: "Опубликовано в {n} очередь | Опубликовано в {n} очереди | Опубликовано в {n} очередей",
  },
  notTaken: { en: "No queue got it: no subscription took it.", ru: "Сообщение никуда не попало: его не приняла ни одна подписка." },
  publishedNowhere: {
    en: "No queue got it: no subscription took it, or it was a duplicate.",
    ru: "Сообщение никуда не попало: его не приняла ни одна подписка, или это дубль.",
  },
});
