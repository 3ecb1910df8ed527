import { computed, type ComputedRef } from "vue";
import type { paths } from "@/api/schema";
import type { UrlState } from "@/lib/url";

const names = ["q", "channel", "minPay", "workFormat", "location", "stack", "assignee", "unseen", "due"] as const;

/** The search and the filters that are set, under their names in the API and in the URL. */
export type Filters = Partial<Record<(typeof names)[number], string>>;

export const noFilters = Object.fromEntries(names.map((name) => [name, ""]));

/** It changes only when they do, and not with the rest of the URL. */
export function filtersIn(url: UrlState): ComputedRef<Filters> {
  const params = names.map((name) => [name, url.param(name)] as const);
  return computed(() => Object.fromEntries(params.map(([name, param]) => [name, param.value]).filter(([, value]) => value)) as Filters);
}

/** A URL's values are all text, as they are on their way to the server. */
export function asQuery(filters: Filters): NonNullable<paths["/api/leads"]["get"]["parameters"]["query"]> {
  return filters as Record<string, never>;
}
