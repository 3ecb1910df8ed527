import createClient from "openapi-fetch";
import { reactive, ref } from "vue";
import { locale } from "@/i18n";
import { t } from "@/i18n/common";
import { checkConnection } from "./connection";
import { sendOnce } from "./operation";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** A failed call. Its message is for people; its status is 0 if the server was not reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code = "",
  ) {
    super(message);
  }
}

/** Whether a call failed because the screen was behind: its subject has changed, or is gone. */
export function isOutdated(error: unknown): error is ApiError {
  return error instanceof ApiError && [404, 409].includes(error.status);
}

/** Whether a write was refused for what it was based on. */
export function isStale(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === "stale";
}

/** SQS's refusals are worded for programs, as on AWS, and only in English. */
const reworded = ["QueueDoesNotExist", "QueueDeletedRecently", "PurgeQueueInProgress"] as const;

/** Set when the server stops accepting the session. */
export const loginRefused = ref(false);

/** The tenant that this tab shows. Every call names it, since another tab's login replaces the cookie of all. */
export const shownTenant = reactive({ id: "", replaced: false });

export const api = createClient<paths>({ fetch: (request) => sendOnce(request) });

/** The calls that change nothing, or whose repeat the server cannot tell from a new one. */
const withoutOperation = /\/(preview|dry-run|auth|list-dialogs)(\/|$)|^\/admin\//;

api.use({
  onRequest({ request }) {
    request.headers.set("Accept-Language", locale.value);
    if (shownTenant.id) request.headers.set("X-Tenant-Id", shownTenant.id);
  },
  onError({ request, schemaPath }) {
    if (request.signal.aborted) return;
    const once = request.method !== "GET" && !withoutOperation.test(schemaPath);
    return failure(0, once ? { detail: t("unanswered") } : undefined);
  },
});

/**
 * A write's option that names the values it was based on, in the shape in which they were read; null says "there is none yet".
 * If they have changed, the call fails with the code `stale`, or `exists`.
 */
export function basedOn(seen: object | null): { fetch: (request: Request) => Promise<Response> } {
  return { fetch: (request) => sendOnce(request, { basedOn: seen }) };
}

/** An address under /api for a link or a stream, which can carry no header. */
export function linkTo(path: string): string {
  return `${path}${path.includes("?") ? "&" : "?"}tenantId=${shownTenant.id}`;
}

/** Turns a refusal into an error, and notices what it says of the connection and the session. */
export function failure(status: number, body?: unknown, url = ""): ApiError {
  const problem = (body ?? {}) as Partial<Schemas["Problem"]>;
  if (status === 0 || status >= 502) void checkConnection();
  if (status === 401 && url.includes("/api/") && !url.endsWith("/auth/login")) {
    loginRefused.value = true;
    shownTenant.replaced = problem.code === "other_tenant";
  }
  if (status === 401 && url.endsWith("/auth/login")) problem.detail = t("wrongLogin");
  for (const code of reworded) if (problem.code === code) problem.detail = t(code);
  return new ApiError(problem.detail ?? (status === 0 ? t("unreachable") : t("badAnswer", { status })), status, problem.code);
}

/** Returns a call's body or throws, since openapi-fetch only returns its errors. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) throw failure(response.status, error, response.url);
  return data as T;
}

/** Wraps path parameters as openapi-fetch wants them. */
export function at<const T>(path: T): { params: { path: T } } {
  return { params: { path } };
}
