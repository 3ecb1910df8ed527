import { ref } from "vue";
import { failure } from "@/api/client";

/** The admin token. It lives in memory only. */
export const token = ref("");

export function asOperator(given: string = token.value): { headers: Record<string, string> } {
  return { headers: { Authorization: `Bearer ${given}` } };
}

/** Saves an answer as a file, which a link cannot do, since it carries no token. An answer that breaks off is not saved. */
export async function download(path: string, name: string): Promise<void> {
  const unreachable = (): never => {
    throw failure(0);
  };
  const response = await fetch(path, asOperator()).catch(unreachable);
  if (!response.ok) throw failure(response.status, await response.json().catch(() => undefined));
  const href = URL.createObjectURL(await response.blob().catch(unreachable));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
