import { onScopeDispose } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { canWrite } from "@/api/session";
import { toast } from "@/ui/toast";
import { brief } from "./columns";
import { t } from "./messages";

export function previewOf(text: string, signal?: AbortSignal): Promise<Schemas["Preview"]> {
  return unwrap(api.POST("/api/pipeline/preview", { signal, body: { text } }));
}

/** Queues a post. One that the preview refuses goes past the filters. */
export async function addPost(text: string, { verdict, card }: Schemas["Preview"]): Promise<void> {
  const body = { text, dialogId: "pasted", channelName: t("pastedChannel") };
  await unwrap(api.POST("/api/pipeline/ingest", { params: { query: { force: verdict === "reject" } }, body }));
  toast(t("pasted", { title: brief(card) }));
}

/** Makes a card of a text that is pasted outside any field. If it would be refused, or cannot be sent, `ask` gets it. */
export function usePasting(ask: (text: string) => void): void {
  async function onPaste(event: ClipboardEvent): Promise<void> {
    const text = event.clipboardData?.getData("text").trim();
    const typing = event.target instanceof Element && event.target.closest("input, textarea");
    if (!text || typing || !canWrite.value || document.querySelector("[role=dialog]")) return;
    try {
      const preview = await previewOf(text);
      if (preview.verdict === "card") return await addPost(text, preview);
    } catch {
      // The dialog tries again, and says what is wrong.
    }
    ask(text);
  }
  document.addEventListener("paste", onPaste);
  onScopeDispose(() => document.removeEventListener("paste", onPaste));
}
