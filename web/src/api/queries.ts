import { QueryClient } from "@tanstack/vue-query";

/** How often a screen that shows live numbers asks for them. */
export const liveMs = 2000;

// The browser's idea of being offline says nothing about a server on this machine. A failure is shown
// at once, without retries: connection.ts reloads everything when the server is back.
export const queryClient = new QueryClient({ defaultOptions: { queries: { networkMode: "always", retry: false } } });

/** Reloads the queries whose key starts with one of these names, or all of them. */
export function refresh(...names: string[]): Promise<void> {
  return queryClient.invalidateQueries({ predicate: ({ queryKey }) => names.length === 0 || names.includes(String(queryKey[0])) });
}
