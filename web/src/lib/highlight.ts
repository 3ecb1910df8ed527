export interface Span {
  text: string;
  marked: boolean;
}

/** Splits text at the terms, matching them as the server does: in any letter case, with ё as е. */
export function highlight(text: string, terms: string[]): Span[] {
  const patterns = terms
    .map((term) => term.trim())
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((term) =>
      term
        .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
        .replace(/[её]/gi, "[её]")
        .replace(/\s+/g, "\\s+"),
    );
  if (patterns.length === 0) return [{ text, marked: false }];
  return text
    .split(new RegExp(`(${patterns.join("|")})`, "iu"))
    .map((part, i) => ({ text: part, marked: i % 2 === 1 }))
    .filter((span) => span.text);
}

/** The words and "quoted phrases" of a search. */
export function searchTerms(query: string): string[] {
  return [...query.matchAll(/"([^"]+)"|([^\s"]{2,})/g)].map((match) => match[1] ?? match[2] ?? "");
}

/** About `length` characters of text, chosen so that the first term is among them. */
export function excerpt(text: string, terms: string[], length: number): string {
  if (text.length <= length) return text;
  const spans = highlight(text, terms);
  const found = spans.length > 1 && !spans[0]?.marked ? (spans[0]?.text.length ?? 0) : 0;
  const start = found < length * 0.75 ? 0 : text.lastIndexOf(" ", found - length / 3) + 1;
  const from = found - start < length ? start : found;
  const cut = text.slice(from, from + length);
  const whole = from + length >= text.length;
  return (from > 0 ? "…" : "") + (whole ? cut : `${cut.replace(/\s+\S{0,30}$|[\uD800-\uDBFF]$/, "")}…`);
}
