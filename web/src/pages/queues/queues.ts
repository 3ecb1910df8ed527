import { useQuery, type UseQueryReturnType } from "@tanstack/vue-query";
import { shallowReactive } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";

export type Queue = Schemas["Queue"];
export type Measure = "visible" | "inFlight" | "delayed" | "oldestAge";

const keptSamples = 90;

// The server keeps no history, so the charts show what this tab has seen.
const samples = shallowReactive(new Map<string, Queue[]>());

export function sample(queue: Queue): Queue {
  samples.set(queue.name, [...(samples.get(queue.name) ?? []), queue].slice(-keptSamples));
  return queue;
}

export function history(name: string, measure: Measure): number[] {
  return samples.get(name)?.map((queue) => queue[measure]) ?? [];
}

/** Every queue. Counting them all is dear, so only the page that shows the counts asks for them live. */
export function useQueues(live = false): UseQueryReturnType<Queue[], Error> {
  return useQuery({
    queryKey: ["queues"],
    queryFn: async () => (await unwrap(api.GET("/api/queues"))).items.map(sample),
    refetchInterval: live && liveMs,
  });
}

export function isFifo(queue: Queue): boolean {
  return queue.attributes.FifoQueue === "true";
}

export function nameInArn(arn: string): string {
  return arn.slice(arn.lastIndexOf(":") + 1);
}

/** The dead-letter queue's name, which is empty if there is none, and the receives that lead there. */
export function redrivePolicy(queue?: Queue): { target: string; maxReceives: number } {
  const policy = JSON.parse(queue?.attributes.RedrivePolicy ?? "{}") as { deadLetterTargetArn?: string; maxReceiveCount?: number };
  return { target: nameInArn(policy.deadLetterTargetArn ?? ""), maxReceives: policy.maxReceiveCount ?? 5 };
}
