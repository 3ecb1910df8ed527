import { useQuery, type UseQueryReturnType } from "@tanstack/vue-query";
import { shallowReactive } from "vue";
import { api, type Schemas, unwrap } from "@/api/client";
import { liveMs } from "@/api/queries";
import { withQuery } from "@/lib/url";

export type Queue = Schemas["Queue"];
export type Measure = "visible" | "inFlight" | "delayed" | "oldestAge";

/** A name is unique only within its region. Without a region, the server looks in all. */
export interface QueueRef {
  name: string;
  region?: string;
}

export const defaultRegion = "us-east-1";

const keptSamples = 90;

// The tiles show the last minutes as this tab has seen them, which is finer than the server's history.
const samples = shallowReactive(new Map<string, Queue[]>());

export function sample(queue: Queue): Queue {
  samples.set(queue.arn, [...(samples.get(queue.arn) ?? []), queue].slice(-keptSamples));
  return queue;
}

export function history({ arn }: Queue, measure: Measure): number[] {
  return samples.get(arn)?.map((queue) => queue[measure]) ?? [];
}

/** Every queue. Counting them all is dear, so only the page that shows the counts asks for them live. */
export function useQueues(live = false): UseQueryReturnType<Queue[], Error> {
  return useQuery({
    queryKey: ["queues"],
    queryFn: async () => (await unwrap(api.GET("/api/queues"))).items,
    refetchInterval: live && liveMs,
  });
}

export function atQueue({ name, region }: QueueRef): { params: { path: { name: string }; query: { region?: string } } } {
  return { params: { path: { name }, query: { region } } };
}

/** Attributes and tags are text, though a field of numbers gives a number. */
export function asTexts(values: object): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

/** In seconds. */
export function longestDelay(queue?: Queue): number {
  return queue?.tags["sluice:long-delays"] === "true" ? Math.max(900, Number(queue.attributes.MessageRetentionPeriod)) : 900;
}

export function pathOfQueue({ name, region = "" }: QueueRef, tab = ""): string {
  return withQuery(`/queues/${name}`, { region, tab });
}

/** The queues to which this one's messages can move. */
export function neighbours(queues: Queue[] | undefined, of: QueueRef, fifo: boolean): Queue[] {
  return queues?.filter((other) => other.region === of.region && other.name !== of.name && isFifo(other) === fifo) ?? [];
}

export function isFifo(queue: Queue): boolean {
  return queue.name.endsWith(".fifo");
}

export function nameInArn(arn: string): string {
  return arn.slice(arn.lastIndexOf(":") + 1);
}

/** The dead-letter queue's ARN, which is empty if there is none, and the receives that lead there. */
export function redrivePolicy(queue?: { attributes: { RedrivePolicy?: string | null } }): { target: string; maxReceives: number } {
  const policy = JSON.parse(queue?.attributes.RedrivePolicy || "{}") as { deadLetterTargetArn?: string; maxReceiveCount?: number };
  return { target: policy.deadLetterTargetArn ?? "", maxReceives: policy.maxReceiveCount ?? 5 };
}
