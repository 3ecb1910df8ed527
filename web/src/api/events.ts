import { onScopeDispose, watch } from "vue";
import { locale } from "@/i18n";
import { t } from "@/i18n/common";
import { toast } from "@/ui/toast";
import { linkTo, loginRefused } from "./client";
import { checkConnection } from "./connection";
import { refresh } from "./queries";
import { reloadSession } from "./session";

const reconnectMs = 2000;
const reloadPauseMs = 1000;
const slowPollMs = 30_000;

/** The queries that each <kind>_changed event makes stale. */
const staleAfter: Record<string, string[]> = {
  settings: ["settings", "settingsTrial", "preview", "cards", "card"],
  models: ["llm", "model", "preview"],
  alerts: ["alerts", "boards"],
  sources: ["sources", "imports", "suggestions", "worth", "telegramAccounts"],
  telegrams: ["telegramAccounts", "sources"],
  queues: ["queues", "queue", "messages", "redrives", "sources", "subscriptions", "alarms", "push"],
  topics: ["topics", "topic", "subscriptions"],
  schemas: ["schemas", "schema"],
  keys: ["keys"],
  users: ["users", "assignees"],
};

// These are dear to ask for, or page through what the user is reading.
const notPolled = ["settingsTrial", "preview", "messages", "suggestions", "worth"];
const polled = Object.values(staleAfter)
  .flat()
  .filter((name) => !notPolled.includes(name));

/** Listens to the server's events while the calling component lives. */
export function useServerEvents(): void {
  let source: EventSource | undefined;
  let reconnecting: number | undefined;
  const reloadCards = coalesce(() => refresh("boards", "cards"));
  // The event's card lacks the full text, so an open one is asked for again.
  const reloadChanged = coalesce(() => refresh("boards", "cards", "card"));
  const reloadPipeline = coalesce(() => refresh("stats", "funnel", "waiting", "rejects", "rejectChannels"));

  const reloadAll = coalesce(() => Promise.all([refresh(), reloadSession()]));
  const reloads = Object.entries(staleAfter).map(([kind, names]) => ({ kind, reload: coalesce(() => refresh("audit", ...names)) }));
  // An event is only a hint: a node can die between a commit and its notification.
  const slowPoll = setInterval(() => source?.readyState === EventSource.OPEN && refresh(...polled), slowPollMs);

  function close(): void {
    clearTimeout(reconnecting);
    source?.close();
  }

  function connect(): void {
    close();
    // Over HTTP/1.1 a browser has six connections to a server for all its tabs, so a hidden tab gives its own up.
    if (document.hidden || loginRefused.value) return;
    source = new EventSource(linkTo(`/api/events?all=true&lang=${locale.value}`));
    // Whatever happened while there was no stream is not sent again.
    source.addEventListener("open", reloadAll);
    source.addEventListener("everything_changed", reloadAll);
    source.addEventListener("users_changed", reloadSession);
    source.addEventListener("tenants_changed", reloadSession);
    for (const { kind, reload } of reloads) source.addEventListener(`${kind}_changed`, reload);
    // An import sends thousands of cards. They are not parsed: the board reloads the few that are in view.
    source.addEventListener("new_lead", reloadCards);
    for (const name of ["lead_changed", "lead_removed", "leads_reclassified", "boards_changed"])
      source.addEventListener(name, reloadChanged);
    source.addEventListener("pipeline_stats", reloadPipeline);
    source.addEventListener("reminder_due", (event: MessageEvent<string>) => {
      toast(t("reminder", { title: (JSON.parse(event.data) as { title: string }).title }));
      reloadChanged();
    });
    source.addEventListener("toast", (event: MessageEvent<string>) => {
      toast((JSON.parse(event.data) as { text: string }).text);
      void refresh();
    });
    source.addEventListener("error", () => {
      close();
      // EventSource does not say why it failed. These two calls find out, and show it.
      void checkConnection().then(reloadSession);
      reconnecting = window.setTimeout(connect, reconnectMs);
    });
  }

  watch([locale, loginRefused], connect, { immediate: true });
  document.addEventListener("visibilitychange", connect);
  onScopeDispose(() => {
    document.removeEventListener("visibilitychange", connect);
    clearInterval(slowPoll);
    close();
  });
}

/** Returns a function that runs work at once, and then at most once after each pause, however often it is called. */
function coalesce(work: () => Promise<unknown>): () => void {
  let wanted = false;
  let running = false;
  async function drain(): Promise<void> {
    running = true;
    while (wanted) {
      wanted = false;
      await work();
      await new Promise((resolve) => setTimeout(resolve, reloadPauseMs));
    }
    running = false;
  }
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
