import { computed, reactive, watch } from "vue";
import { api, ApiError, loginRefused, type Schemas, shownTenant, unwrap } from "./client";
import { checkConnection } from "./connection";
import { queryClient } from "./queries";

const retryMs = 1000;

/** `known` is false until the server has said whether anyone is logged in. */
export const session = reactive<{ me: Schemas["Me"] | null; known: boolean }>({ me: null, known: false });

watch(
  () => session.me?.tenantId ?? "",
  (id) => (shownTenant.id = id),
  { flush: "sync" },
);

export const isAdmin = computed<boolean>(() => session.me?.roles.includes("admin") ?? false);

export const seesContacts = computed<boolean>(() => session.me?.roles.includes("pii-viewer") ?? false);

/** Whether a part of the text is hidden from this user, who therefore may not change it. */
export const isMasked = (text: string | null): boolean => !seesContacts.value && !!text?.includes("***");

/** False for a read-only user. Templates use IfWritable, and menus leave out what is not marked `looks`. */
export const canWrite = computed<boolean>(() => !session.me?.roles.includes("read-only"));

export async function loadSession(): Promise<void> {
  try {
    session.me = await unwrap(api.GET("/api/auth/me"));
  } catch (error) {
    // A suspended tenant's user gets the login page, where trying says why.
    if (!(error instanceof ApiError && (error.status === 401 || error.code === "tenant_suspended"))) {
      await checkConnection();
      setTimeout(loadSession, retryMs);
      return;
    }
  }
  session.known = true;
}

/** Follows a change of roles, and finds out whether the session still holds. */
export async function reloadSession(): Promise<void> {
  session.me = await unwrap(api.GET("/api/auth/me")).catch(() => session.me); // failure() has noted why
}

export async function logIn(login: string, password: string): Promise<void> {
  const me = await unwrap(api.POST("/api/auth/login", { body: { login, password } }));
  // The login has since been given to another tenant, whose data must not mix with what is in memory.
  if (session.me && session.me.tenantId !== me.tenantId) return location.assign("/");
  session.me = me;
  loginRefused.value = false;
}

/** Ends the session, and reloads so that nothing of it stays in memory. */
export async function logOut(): Promise<void> {
  if (!loginRefused.value) await unwrap(api.POST("/api/auth/logout"));
  queryClient.clear();
  location.assign("/");
}
