import { computed, nextTick, ref, shallowReactive, watch } from "vue";
import { t } from "@/i18n/common";
import { ApiError, isStale } from "./client";
import { refresh } from "./queries";

export interface Conflicts {
  /** The edited fields that someone else has changed too, each with what it holds on the server. */
  conflicts: Record<string, unknown>;
  /** Drops the edits of these fields, or of all. */
  discard: (names?: string[]) => void;
}

export interface Draft<T> extends Conflicts {
  /** For v-model. A field follows the server until it is edited. */
  form: T;
  changes: Partial<T>;
  /** Calls `send` with the changes and the values that they replace, unless there are none. A refusal keeps them. */
  save: (send: (changes: Partial<T>, seen: Partial<T>) => Promise<unknown>) => Promise<void>;
}

interface Edit {
  typed: unknown;
  /** What the field held at the first keystroke, and what the user has since been made to look at. */
  first: unknown;
  seen: unknown;
}

/** An emptied field is the same as one that has no value, and a number the same as its digits. */
const asText = (value: unknown): string => (value && typeof value === "object" ? JSON.stringify(value) : String(value ?? ""));
const same = (a: unknown, b: unknown): boolean => asText(a) === asText(b);

/**
 * What a form has changed in something that others may change too. `saved` gives its fields as the query named `query` has them now.
 * A field that the server never shows, such as a token, is undefined there. `wording` is for a value that a conflict cannot show as it is.
 */
export function useDraft<T extends object>(query: string, saved: () => T, wording: Record<string, () => string> = {}): Draft<T> {
  const edits = shallowReactive(new Map<string, Edit>());
  const saving = ref(false);
  const current = computed(() => saved() as Record<string, unknown>);
  const each = (pick: (edit: Edit, name: string) => unknown, of = [...edits]): Partial<T> =>
    Object.fromEntries(of.map(([name, edit]) => [name, pick(edit, name)])) as Partial<T>;

  const form = new Proxy({} as T, {
    get: (_, name: string) => (edits.has(name) ? edits.get(name)?.typed : current.value[name]),
    ownKeys: () => Object.keys(current.value),
    getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    set(_, name: string, typed: unknown) {
      const now = current.value[name];
      if (same(typed, now) && !saving.value) edits.delete(name);
      else edits.set(name, { first: now, seen: now, ...edits.get(name), typed });
      return true;
    },
  });

  function discard(names = [...edits.keys()]): void {
    for (const name of names) edits.delete(name);
  }

  // The server has come to hold what was typed: a colleague agreed, or a save whose answer was lost went through.
  watch(
    [current, saving],
    () => saving.value || discard([...edits.keys()].filter((name) => same(edits.get(name)?.typed, current.value[name]))),
  );

  async function reload(): Promise<void> {
    await refresh(query);
    await nextTick(); // props follow their query a tick later
  }

  async function save(send: Parameters<Draft<T>["save"]>[0]): Promise<void> {
    if (edits.size === 0) return;
    const sent = new Map(edits);
    saving.value = true;
    try {
      await send(
        each(({ typed }) => typed),
        each(({ seen }) => seen),
      );
      await reload();
      for (const [name, edit] of sent) {
        const later = edits.get(name);
        if (later && later !== edit) edits.set(name, { typed: later.typed, first: current.value[name], seen: current.value[name] });
        else edits.delete(name);
      }
    } catch (error) {
      if (!isStale(error)) throw error;
      await reload();
      for (const [name, edit] of edits) edits.set(name, { ...edit, seen: current.value[name] });
      throw new ApiError(t("notSaved"), error.status, error.code);
    } finally {
      saving.value = false;
    }
  }

  const overtaken = (): [string, Edit][] =>
    saving.value ? [] : [...edits].filter(([name, { first }]) => !same(first, current.value[name]));
  const changes = computed(() => each(({ typed }) => typed));
  const conflicts = computed(() => each((_, name) => wording[name]?.() ?? current.value[name], overtaken()));
  return {
    form,
    discard,
    save,
    get changes() {
      return changes.value;
    },
    get conflicts() {
      return conflicts.value as Record<string, unknown>;
    },
  };
}
