import type { Schemas } from "@/api/client";
import { withQuery } from "@/lib/url";

export type Topic = Schemas["Topic"];

export function pathOfTopic({ name, region }: Topic): string {
  return withQuery(`/topics/${name}`, { region });
}

export function isFifoTopic({ name }: { name: string }): boolean {
  return name.endsWith(".fifo");
}
