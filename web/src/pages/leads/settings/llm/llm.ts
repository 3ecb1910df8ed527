import { useQuery, type UseQueryReturnType } from "@tanstack/vue-query";
import { api, type Schemas, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { t } from "./messages";

export function useLlm(live = false): UseQueryReturnType<Schemas["LLM"], Error> {
  return useQuery({ queryKey: ["llm"], queryFn: () => unwrap(api.GET("/api/llm")), refetchInterval: live && liveMs });
}

export function llmLabels(): Record<keyof Schemas["LLMChange"], string> {
  return {
    url: t("url"),
    model: t("model"),
    apiKey: t("apiKey"),
    dailyCap: t("dailyCap"),
    timeoutSeconds: t("timeout"),
    maxOutputTokens: t("maxTokens"),
  };
}
