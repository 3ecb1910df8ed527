import { expect, test } from "vitest";
import { excerpt, highlight, searchTerms } from "@/lib/highlight";

const marked = (text: string, ...terms: string[]): string =>
  highlight(text, terms)
    .map((span) => (span.marked ? `[${span.text}]` : span.text))
    .join("");

test("terms match in any case, with ё as е, across line breaks, and with signs taken literally", () => {
  expect(marked("УДАЛЁННО, без\nоплаты", "удаленно", "без оплаты")).toBe("[УДАЛЁННО], [без\nоплаты]");
  expect(marked("C++ или Cxx (.NET)", "c++", "(.net", " ")).toBe("[C++] или Cxx [(.NET])");
  expect(marked("JavaScript", "java", "javascript")).toBe("[JavaScript]");
});

test("a search is split into words and quoted phrases", () => {
  expect(searchTerms('go "без оплаты!" я "open')).toEqual(["go", "без оплаты!", "open"]);
});

test("an excerpt holds the first term, wherever it is", () => {
  for (let at = 0; at <= 200; at += 5) {
    const text = `${"слово ".repeat(at)}казино ${"слово ".repeat(200 - at)}`;
    expect(excerpt(text, ["казино"], 120)).toContain("казино");
    expect(excerpt(text, ["казино"], 120).length).toBeLessThanOrEqual(122);
  }
});
