import { reactive } from "vue";
import { toastError } from "@/ui/toast";
import { isOutdated } from "./client";
import { refresh } from "./queries";

export interface Action<Args extends unknown[]> {
  busy: boolean;
  error: Error | null;
  /** Resolves to whether the work succeeded. A call while one is under way does nothing. */
  run: (...args: Args) => Promise<boolean>;
}

/** A change that a form makes. Its error stays, to be shown beside what the user typed; its success reloads the screen's data. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Action<Args> {
  const action: Action<Args> = reactive({
    busy: false,
    error: null,
    async run(...args: Args): Promise<boolean> {
      if (action.busy) return false;
      action.busy = true;
      action.error = null;
      try {
        await work(...args);
        void refresh();
      } catch (error) {
        action.error = error as Error;
        if (isOutdated(error)) void refresh();
      }
      action.busy = false;
      return !action.error;
    },
  });
  return action;
}

/** A change made by one click, with no form to show an error in. Resolves to whether it succeeded. */
export async function attempt(work: Promise<unknown>): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    toastError(error);
    return false;
  } finally {
    void refresh();
  }
}
