import { useQuery, type UseQueryReturnType } from "@tanstack/vue-query";
import { api, basedOn, type Schemas, unwrap } from "@/api/client";

export type Subject = Schemas["SubjectSummary"];

export const modes = ["BACKWARD", "BACKWARD_TRANSITIVE", "FORWARD", "FORWARD_TRANSITIVE", "FULL", "FULL_TRANSITIVE", "NONE"] as const;
export type Mode = (typeof modes)[number];

export function useRegistry(): UseQueryReturnType<Schemas["RegistryOverview"], Error> {
  return useQuery({ queryKey: ["schemas"], queryFn: () => unwrap(api.GET("/api/schemas")) });
}

export function latestOf(subject: Subject): Schemas["VersionSummary"] {
  return subject.versions.reduce((latest, next) => (next.version > latest.version ? next : latest));
}

/** A write's basis: that the subject has just these versions, or that there is no such subject. */
export function seenVersions(subject?: Subject): ReturnType<typeof basedOn> {
  return basedOn(subject ? { versions: subject.versions.map(({ version, id }) => ({ version, id })) } : null);
}

export function pathOf(subject: string): string {
  return `/schemas/${encodeURIComponent(subject)}`;
}

export function typeName(type: string): string {
  return type === "AVRO" ? "Avro" : "JSON Schema";
}

/** Indents compact JSON as text, since parsing it would round a long's default. */
export function indented(compact: string): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(depth)}`;
  return compact.replace(/"(?:[^"\\]|\\.)*"|\{\}|\[[^[\]{}"]*(?:"[\w.]*"[^[\]{}"]*)*\]|[[\]{},:]/g, (token) => {
    if (token.length > 1) return token;
    if (token === ":") return ": ";
    if (token === ",") return token + newLine();
    const opens = token === "{" || token === "[";
    depth += opens ? 1 : -1;
    return opens ? token + newLine() : newLine() + token;
  });
}
