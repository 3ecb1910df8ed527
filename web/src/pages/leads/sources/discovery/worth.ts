import { useQuery } from "@tanstack/vue-query";
import { api, type Schemas, unwrap } from "@/api/client";

/** Seldom, since the server counts every card for it. */
export const discoveryMs = 30_000;

/** Returns what looks up a source's worth. */
export function useWorth(): (sourceId: string) => Schemas["SourceWorth"] | undefined {
  const { data } = useQuery({
    queryKey: ["worth"],
    queryFn: async () => new Map((await unwrap(api.GET("/api/discovery/worth"))).items.map((worth) => [worth.sourceId, worth])),
    refetchInterval: discoveryMs,
  });
  return (sourceId) => data.value?.get(sourceId);
}
