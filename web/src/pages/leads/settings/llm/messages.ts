import { defineMessages } from "@/i18n";

export const t = defineMessages("llm", {
  title: { en: "LLM connection", ru: "Подключение LLM" },
  hint: {
    en: "Any OpenAI-compatible API. Posts that pass the rules are sent to it.",
    ru: "Любой API, совместимый с OpenAI. Туда отправляются посты, прошедшие правила.",
  },
  off: { en: "Not connected", ru: "Не подключена" },
  ready: { en: "Connected", ru: "Подключена" },
  untried: { en: "Saved, not tried yet", ru: "Сохранена, ещё не проверена" },
  failing: { en: "The last call failed", ru: "Последний вызов не удался" },
  waiting: { en: "Waiting for the server", ru: "Ждёт сервер" },
  waitingUntil: {
    en: "The server asked for a pause. Posts wait for it until {time}.",
    ru: "Сервер попросил паузу. Посты ждут его до {time}.",
  },
  restingUntil: { en: "Until {time} the built-in parser reads posts.", ru: "До {time} посты разбирает встроенный парсер." },
  capped: { en: "Daily cap reached", ru: "Лимит исчерпан" },
  resting: { en: "Paused after failures", ru: "Пауза после сбоев" },
  url: { en: "API address", ru: "Адрес API" },
  model: { en: "Model", ru: "Модель" },
  apiKey: { en: "API key", ru: "Ключ API" },
  keyKept: { en: "A key is stored. Leave this empty to keep it.", ru: "Ключ сохранён. Оставьте поле пустым, чтобы не менять его." },
  keyHint: { en: "Stored encrypted. A local server may need none.", ru: "Хранится зашифрованным. Локальному серверу может быть не нужен." },
  keyLeft: {
    en: "The stored key is not sent to another host. Enter this one's, if it needs any.",
    ru: "Сохранённый ключ не отправляется на другой сервер. Введите ключ нового, если он нужен.",
  },
  dropKeyText: {
    en: "The LLM's stored key is deleted, since its host has changed. The new one is called without a key.",
    ru: "Сохранённый ключ LLM будет удалён, так как сервер изменился. Вызовы к новому пойдут без ключа.",
  },
  timeout: { en: "Time-out, seconds", ru: "Время ожидания, секунд" },
  timeoutHint: { en: "Raise it for a slow local server.", ru: "Увеличьте для медленного локального сервера." },
  maxTokens: { en: "Tokens in an answer, at most", ru: "Токенов в ответе, не больше" },
  maxTokensHint: { en: "Reasoning counts too.", ru: "Рассуждения тоже считаются." },
  dailyCap: { en: "Calls a day, at most", ru: "Вызовов в день, не больше" },
  callsToday: {
    en: "Today: {count}. Past the cap, the built-in parser reads posts.",
    ru: "Сегодня: {count}. Сверх лимита работает встроенный парсер.",
  },
  test: { en: "Test", ru: "Проверить" },
  works: {
    en: "It works. In {ms} ms it read a sample post as “{title}”.",
    ru: "Работает. За {ms} мс пробный пост разобран как «{title}».",
  },
  lastError: { en: "Last failure, {time}: {error}", ru: "Последний сбой, {time}: {error}" },
  disconnect: { en: "Disconnect", ru: "Отключить" },
  disconnectTitle: { en: "Disconnect the LLM?", ru: "Отключить LLM?" },
  disconnectText: {
    en: "Its key is deleted, and the built-in parser takes over.",
    ru: "Ключ будет удалён, а посты станет разбирать встроенный парсер.",
  },
});
