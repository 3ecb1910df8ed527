import { computed, type WritableComputedRef } from "vue";
import { useRoute, useRouter } from "vue-router";

export interface UrlState {
  /** A query parameter as a ref. Its fallback is left out of the URL. Setting it also drops the parameters named in `resets`. */
  param: (name: string, fallback?: string, resets?: string[]) => WritableComputedRef<string>;
  /** Changes several at once; an empty value drops one. "push" makes a step for the Back button. */
  set: (changes: Record<string, string>, how?: "push" | "replace") => void;
}

/** Keeps a screen's state in its URL, so that it can be reloaded, bookmarked and sent. */
export function useUrlState(): UrlState {
  const route = useRoute();
  const router = useRouter();

  const set: UrlState["set"] = (changes, how = "replace") => {
    const entries = Object.entries({ ...route.query, ...changes }).filter(([, value]) => value);
    void router[how]({ query: Object.fromEntries(entries) });
  };
  const param: UrlState["param"] = (name, fallback = "", resets = []) =>
    computed({
      get: () => [route.query[name]].flat()[0] ?? fallback,
      set: (value) => set({ ...Object.fromEntries(resets.map((other) => [other, ""])), [name]: value === fallback ? "" : value }),
    });
  return { param, set };
}

export function withQuery(path: string, query: Record<string, string>): string {
  return `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
}
