import { t } from "@/i18n/common";
import { toast } from "@/ui/toast";

/** The writes whose outcome is unknown. The same write again is a retry, and carries the same id. */
const unanswered = new Map<string, { body: string; id: string }>();

function uuidV7(): string {
  const random = Array.from(crypto.getRandomValues(new Uint8Array(9)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${random.slice(0, 3)}-8${random.slice(3, 6)}-${random.slice(6)}`;
}

/** Sends a request, with `members` added to its JSON body. A write takes effect once, however often the user tries it. */
export async function sendOnce(request: Request, members?: object): Promise<Response> {
  // A file is streamed from the disk, and its import is safe to repeat.
  const isFile = request.headers.get("Content-Type")?.includes("json") === false;
  if (request.method === "GET" || isFile) return fetch(request);

  let body = await request.text();
  if (members) body = JSON.stringify({ ...(JSON.parse(body || "{}") as object), ...members });
  // Two POSTs are two things to do, while a later PATCH supersedes an earlier one.
  const key = [request.method, request.url, request.method === "POST" && body].join(" ");
  const earlier = unanswered.get(key);
  const write = earlier?.body === body ? earlier : { body, id: uuidV7() };
  unanswered.set(key, write);

  const headers = new Headers(request.headers);
  headers.set("X-Operation-Id", write.id);
  if (body) headers.set("Content-Type", "application/json");
  try {
    const response = await fetch(request.url, { method: request.method, signal: request.signal, headers, body: body || undefined });
    await response.clone().arrayBuffer(); // half an answer is none
    // A refused login, or a refusal to serve, says nothing of an earlier attempt.
    if (response.status < 500 && ![401, 429].includes(response.status)) unanswered.delete(key);
    if (response.headers.has("X-Operation-Replayed")) toast(t("replayed"));
    return response;
  } finally {
    if (request.signal.aborted) unanswered.delete(key); // only previews are given up
  }
}
