import type { Schemas } from "@/api/client";
import { contactAddress } from "@/lib/links";
import type { Card } from "./columns";
import { formatPay } from "./pay";

const fillers: Record<string, (card: Card) => string | null> = {
  title: (card) => card.title,
  company: (card) => card.company,
  stack: (card) => card.stack.join(", "),
  pay: (card) => card.budget && formatPay(card.budget),
  channel: (card) => card.ch.name || card.ch.handle,
  link: (card) => card.link,
};

export const blanks = Object.keys(fillers).map((name) => `{${name}}`);

/** A blank that the card has nothing for stays, for the user to see. */
export function fillIn(template: string, card: Card): string {
  return template.replace(/\{(\w+)\}/g, (blank, name: string) => (blanks.includes(blank) && fillers[name]?.(card)) || blank);
}

/** Opens a chat or a letter with the text in it. It is empty for a contact that is masked, or takes no text. */
export function replyAddress(contact: Schemas["Contact"], text: string, subject: string): string {
  const address = contactAddress(contact);
  const encode = (value: string): string => encodeURIComponent(value.replace(/\p{Surrogate}/gu, ""));
  if (address.startsWith("mailto:")) return `${address}?subject=${encode(subject)}&body=${encode(text.replace(/\r?\n/g, "\r\n"))}`;
  return /^https:\/\/(t|wa)\.me\/[^?#]+$/.test(address) ? `${address}?text=${encode(text)}` : "";
}
