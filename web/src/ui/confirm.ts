import { shallowRef } from "vue";

export interface Confirmation {
  title: string;
  text: string;
  label: string;
  /** A name that the user must type first, for what would be a disaster by mistake. */
  typed?: string;
  run: () => Promise<unknown>;
}

export const confirmation = shallowRef<Confirmation>();

/** Asks before doing what cannot be undone. */
export function confirm(asked: Confirmation): void {
  confirmation.value = asked;
}
