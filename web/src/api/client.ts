import createClient from "openapi-fetch";
import { ref } from "vue";
import { locale } from "@/i18n";
import { t } from "@/i18n/common";
import { checkConnection } from "./connection";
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

/** Set when the server stops accepting the session. */
export const loginRefused = ref(false);

export const api = createClient<paths>();

api.use({
  onRequest: ({ request }) => request.headers.set("Accept-Language", locale.value),
  onError: ({ request }) => (request.signal.aborted ? undefined : failure(0)),
});

/** Turns a refusal into an error, and notices what it says of the connection and the session. */
export function failure(status: number, body?: unknown, url = ""): ApiError {
  const problem = (body ?? {}) as Partial<Schemas["Problem"]>;
  if (status === 0 || status >= 502) void checkConnection();
  if (status === 401 && url.includes("/api/") && !url.endsWith("/auth/login")) loginRefused.value = true;
  if (status === 401 && url.endsWith("/auth/login")) problem.detail = t("wrongLogin");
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
