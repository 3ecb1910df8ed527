import { defineMessages } from "@/i18n";

export const t = defineMessages("audit", {
  title: { en: "Audit log", ru: "Журнал аудита" },
  none: { en: "No such acts yet", ru: "Таких действий пока не было" },
  kind: { en: "Kind of act", ru: "Вид действия" },
  everything: { en: "All acts", ru: "Все действия" },
  queue: { en: "Queues", ru: "Очереди" },
  topic: { en: "Topics", ru: "Топики" },
  schema: { en: "Schemas", ru: "Схемы" },
  user: { en: "Users", ru: "Пользователи" },
  key: { en: "Access keys", ru: "Ключи доступа" },
  telegram: { en: "Telegram accounts", ru: "Аккаунты Telegram" },
  tenant: { en: "The workspace", ru: "Пространство" },
  actor: { en: "Who", ru: "Кто" },
  target: { en: "Object", ru: "Объект" },
  from: { en: "From", ru: "С" },
  to: { en: "Until", ru: "По" },
  entry: { en: "Entry", ru: "Запись" },
  details: { en: "Details", ru: "Подробности" },
  operationId: { en: "Operation id", ru: "Операция" },
  traceId: { en: "Trace id", ru: "Трассировка" },
  hash: { en: "Hash", ru: "Хеш" },
  chain: {
    en: "Each entry's hash covers the one before it. The operator checks the chain with sluice audit verify.",
    ru: "Хеш каждой записи включает предыдущую. Оператор проверяет цепочку командой sluice audit verify.",
  },
});

const words = {
  operator: { en: "the operator", ru: "оператор" },
  command: { en: "the command line", ru: "командная строка" },
  server: { en: "the server", ru: "сервер" },
  tenant_create: { en: "Workspace created", ru: "Создано пространство" },
  tenant_import: { en: "Workspace imported", ru: "Импортировано пространство" },
  tenant_set_limits: { en: "Limits changed", ru: "Изменены лимиты" },
  tenant_suspend: { en: "Workspace suspended", ru: "Работа приостановлена" },
  tenant_resume: { en: "Workspace resumed", ru: "Работа возобновлена" },
  key_create: { en: "Key issued", ru: "Выпущен ключ" },
  key_revoke: { en: "Key revoked", ru: "Отозван ключ" },
  user_create: { en: "User added", ru: "Добавлен пользователь" },
  user_delete: { en: "User deleted", ru: "Удалён пользователь" },
  user_set_password: { en: "Password changed", ru: "Изменён пароль" },
  user_set_roles: { en: "Roles changed", ru: "Изменены роли" },
  telegram_sign_in: { en: "Signed in to Telegram", ru: "Вход в Telegram" },
  telegram_sign_out: { en: "Signed out of Telegram", ru: "Выход из Telegram" },
  telegram_revoked: { en: "Telegram revoked a login", ru: "Telegram отозвал вход" },
  telegram_set_dialogs: { en: "Telegram chats chosen", ru: "Выбраны чаты Telegram" },
  queue_create: { en: "Queue created", ru: "Создана очередь" },
  queue_delete: { en: "Queue deleted", ru: "Удалена очередь" },
  queue_purge: { en: "Queue purged", ru: "Очищена очередь" },
  queue_set_attributes: { en: "Attributes changed", ru: "Изменены атрибуты" },
  queue_set_policy: { en: "Policy changed", ru: "Изменена политика" },
  queue_tag: { en: "Tags set", ru: "Заданы теги" },
  queue_untag: { en: "Tags removed", ru: "Сняты теги" },
  queue_start_move: { en: "Redrive started", ru: "Начат возврат сообщений" },
  queue_cancel_move: { en: "Redrive cancelled", ru: "Отменён возврат сообщений" },
  queue_add_alarm: { en: "Alarm added", ru: "Добавлена тревога" },
  queue_delete_alarm: { en: "Alarm deleted", ru: "Удалена тревога" },
  queue_new_push_secret: { en: "Push secret replaced", ru: "Заменён секрет подписи" },
  topic_create: { en: "Topic created", ru: "Создан топик" },
  topic_delete: { en: "Topic deleted", ru: "Удалён топик" },
  topic_set_attributes: { en: "Topic's attributes changed", ru: "Изменены атрибуты топика" },
  topic_tag: { en: "Topic's tags set", ru: "Заданы теги топика" },
  topic_untag: { en: "Topic's tags removed", ru: "Сняты теги топика" },
  topic_subscribe: { en: "Queue subscribed", ru: "Подписана очередь" },
  topic_set_subscription: { en: "Subscription changed", ru: "Изменена подписка" },
  topic_unsubscribe: { en: "Queue unsubscribed", ru: "Отписана очередь" },
  schema_register: { en: "Schema registered", ru: "Зарегистрирована схема" },
  schema_delete: { en: "Schema deleted", ru: "Удалена схема" },
  schema_configure: { en: "Compatibility changed", ru: "Изменена совместимость" },
};
const translate = defineMessages("auditWords", words);

/** The actions that the app can word, as the log names them. */
export const actions = Object.keys(words)
  .filter((key) => key.includes("_"))
  .map((key) => key.replace("_", "."));

/** Words an action or a way of logging in. One that the app does not know stays as the log has it. */
export function inWords(name: string): string {
  const key = name.replace(".", "_");
  return key in words ? translate(key as keyof typeof words) : name;
}

/** The log's name for an actor that was typed as the app words it. */
export function loggedActor(typed: string): string {
  return ["operator", "command", "server"].find((method) => inWords(method) === typed.toLowerCase()) ?? typed;
}
