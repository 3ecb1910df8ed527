import { api, basedOn, unwrap } from "@/api/client";
import { t } from "./messages";
import { atQueue, type Queue } from "./queues";

export type Tags = Record<string, string>;

export const schemaTag = "sluice:schema";

/** The tags that Sluice acts on, each with its values if they are few. */
const ownTags: Record<string, string[]> = {
  [schemaTag]: [],
  "sluice:pipeline": ["in", "out"],
  "sluice:exactly-once": ["true", "false"],
  "sluice:paused": ["true", "false"],
  "sluice:long-delays": ["true", "false"],
  "sluice:push": [],
  "sluice:push-concurrency": [],
};

/** What the screen shows under these keys, as a write's basis. */
export function seenTags({ tags }: { tags: Tags }, keys: string[]): ReturnType<typeof basedOn> {
  return basedOn({ tags: Object.fromEntries(keys.map((key) => [key, Object.hasOwn(tags, key) ? tags[key] : null])) });
}

/** SQS takes any tag, so a slip in one of Sluice's would do nothing, or stop every send, without a word. */
async function checkOwnTag(key: string, value: string): Promise<void> {
  if (!key.toLowerCase().startsWith("sluice:")) return;
  const values = ownTags[key];
  if (!values) throw new Error(t("unknownTag", { key, known: Object.keys(ownTags).join(", ") }));
  if (values.length && !values.includes(value)) throw new Error(t("badTagValue", { key, values: values.join(", ") }));
  if (key === schemaTag && !(await unwrap(api.GET("/api/schemas"))).items.some(({ name }) => name === value)) {
    throw new Error(t("noSubject", { name: value }));
  }
}

export async function tagQueue(queue: Queue, tags: Tags, basis = seenTags(queue, Object.keys(tags))): Promise<void> {
  for (const [key, value] of Object.entries(tags)) await checkOwnTag(key, value);
  await unwrap(api.POST("/api/queues/{name}/tags", { ...atQueue(queue), ...basis, body: { tags } }));
}

export function untagQueue(queue: Queue, key: string): Promise<unknown> {
  const params = { path: { name: queue.name, key }, query: { region: queue.region } };
  return unwrap(api.DELETE("/api/queues/{name}/tags/{key}", { params, ...seenTags(queue, [key]) }));
}
