import { shallowReactive } from "vue";

const shownMs = 6000;
const mostShown = 3;

export interface Toast {
  id: number;
  text: string;
  failed?: boolean;
  /** Shows an Undo button. A newer toast that has one replaces this toast. */
  undo?: () => unknown;
}

export const toasts = shallowReactive<Toast[]>([]);

let lastId = 0;

export function dismiss(id?: number): void {
  const i = toasts.findIndex((shown) => shown.id === id);
  if (i >= 0) toasts.splice(i, 1);
}

export function toast(text: string, options: Pick<Toast, "failed" | "undo"> = {}): number {
  const id = ++lastId;
  dismiss(toasts.find((shown) => shown.text === text || (shown.undo && options.undo))?.id);
  toasts.push({ id, text, ...options });
  toasts.splice(0, toasts.length - mostShown);
  setTimeout(() => dismiss(id), options.failed ? 2 * shownMs : shownMs);
  return id;
}

export function toastError(error: unknown): void {
  toast((error as Error).message, { failed: true });
}
