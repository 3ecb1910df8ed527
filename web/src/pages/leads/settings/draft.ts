import { computed, shallowReactive, watch } from "vue";
import { api, basedOn, type Schemas, unwrap } from "@/api/client";
import { useDraft } from "@/api/draft";
import type { Settings } from "./fields";

// The drafts outlive the page, so a look at the board loses nothing.

/** What the server had when the page last looked. */
export const stored = shallowReactive<{ settings?: Settings; llm?: Schemas["LLM"] }>({});

export const settingsDraft = useDraft<Partial<Settings>>("settings", () => stored.settings ?? {});

export const llmDraft = useDraft<Schemas["LLMChange"]>("llm", () => {
  const { url = "", model = "", dailyCap, timeoutSeconds, maxOutputTokens } = stored.llm ?? {};
  return { url, model, apiKey: undefined, dailyCap, timeoutSeconds, maxOutputTokens };
});

export const unsaved = computed<number>(() => Object.keys({ ...settingsDraft.changes, ...llmDraft.changes }).length);

const originOf = (address = ""): string => /^\w+:\/\/[^/]*/.exec(address)?.[0] ?? "";

/** The stored key never follows to another host. */
export const leavesKey = computed<boolean>(() => !!stored.llm?.hasKey && originOf(llmDraft.form.url) !== originOf(stored.llm.url));

export async function saveAll(): Promise<void> {
  await settingsDraft.save((body, seen) => unwrap(api.PATCH("/api/settings", { ...basedOn(seen), body })));
  await llmDraft.save((changes, seen) => {
    const { url = "", model = "" } = stored.llm ?? {}; // every change must give these two
    return unwrap(api.PUT("/api/llm", { ...basedOn({ url, model, ...seen }), body: { url, model, ...changes } }));
  });
}

export function discardAll(): void {
  settingsDraft.discard();
  llmDraft.discard();
}

const askBeforeLeaving = (event: Event): void => event.preventDefault();
watch(unsaved, (count) => window[count ? "addEventListener" : "removeEventListener"]("beforeunload", askBeforeLeaving));
