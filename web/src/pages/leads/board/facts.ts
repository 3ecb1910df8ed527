import type { Card } from "./columns";
import { t } from "./messages";

export const workFormats = ["remote", "hybrid", "office"] as const;

/** The labels of the periods that pay is compared over. */
export const payPeriods = { hour: "perHour", day: "perDay", month: "perMonth", year: "perYear" } as const;

/** The label of a work format or a type. Any other word, such as a rule's hit, is the user's own. */
export function labelOf(word: string): string {
  const known = ([...workFormats, "hire", "order"] as const).find((name) => name === word);
  return known ? t(known) : word;
}

/** The model's flag matters until the user has taken the card or called it spam. */
export function isSuspect({ suspect, spam, col }: Card): boolean {
  return suspect !== null && !spam && col !== "taken";
}
