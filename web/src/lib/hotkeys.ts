import { onScopeDispose } from "vue";

/** A Latin letter, a digit or a sign as typed; on another layout, such as Russian, the Latin letter on the same key. */
function keyName(event: KeyboardEvent): string {
  if (event.code === "Slash") return event.shiftKey ? "?" : "/";
  if (event.key.length > 1) return event.key;
  return (/^[ -~]$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
}

/** Binds keys while the calling component lives. They are off while the user types, or is in a dialog or a menu. */
export function useHotkeys(bindings: Record<string, (event: KeyboardEvent) => unknown>): void {
  function onKey(event: KeyboardEvent): void {
    const handler = bindings[keyName(event)];
    if (!handler || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).closest("input, textarea, select, [role=dialog], [role=menu]")) return;
    event.preventDefault();
    handler(event);
  }
  document.addEventListener("keydown", onKey);
  onScopeDispose(() => document.removeEventListener("keydown", onKey));
}
