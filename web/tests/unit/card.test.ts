import { expect, test } from "vitest";
import { locale } from "@/i18n";
import { formatPay, rounded } from "@/pages/leads/board/pay";
import { fillIn, replyAddress } from "@/pages/leads/board/reply";
import { gistOf, summaryBlocks } from "@/pages/leads/board/summary";

test.for([
  ["en", false, [150_000, 200_000, "RUB", "month"], "150,000–200,000 ₽/month"],
  ["en", true, [150_000, 200_000, "RUB", null], "150–200K ₽"],
  ["en", true, [900_000, 1_200_000, "RUB", "year"], "900K–1.2M ₽/year"],
  ["en", false, [null, 2000, "USD", null], "up to 2,000 $"],
  ["en", false, [12.5, 12.5, "USDT", "hour"], "12.5 USDT/hour"],
  ["ru", true, [150_000, null, "RUB", null], "от 150 тыс. ₽"],
  ["ru", true, [80_000, 120_000, "RUB", "project"], "80–120 тыс. ₽/проект"],
])("pay in %s (short: %s) of %j reads %s", ([language, short, [from, to, cur, period], text]) => {
  locale.value = language;
  expect(formatPay({ from, to, cur, period }, short).replace(/\s/g, " ")).toBe(text);
});

test("converted pay keeps three figures, and its open end", () => {
  expect(rounded({ from: 313_078, to: null, cur: "RUB", period: null })).toMatchObject({ from: 313_000, to: null });
});

test("a summary is split only at labels that start a line", () => {
  expect(summaryBlocks("Вступление\nКомпания: Склад\nО задаче: писать. Условия: любые")).toEqual([
    { label: undefined, text: "Вступление" },
    { label: "company", text: "Склад" },
    { label: "task", text: "писать. Условия: любые" },
  ]);
});

test("a card's gist does not repeat its title", () => {
  expect(gistOf({ title: "Нужен бот", summary: "О задаче: Нужен бот. Срок — неделя\nУсловия: аванс" })).toBe("Срок — неделя · аванс");
});

test("a template takes a card's text as it is, and keeps the blanks that it cannot fill", () => {
  const card = { title: "$& {company}", company: null, stack: ["Go", "SQL"] };
  expect(fillIn("{title} / {company} / {stack} / {constructor}", card)).toBe("$& {company} / {company} / Go, SQL / {constructor}");
});

test.for([
  [{ type: "whatsapp", value: "+79123456789" }, "https://wa.me/79123456789?text=a%26b%0Ac"],
  [{ type: "email", value: "hr@a.example" }, "mailto:hr@a.example?subject=Go%3F&body=a%26b%0D%0Ac"],
  [{ type: "site", value: "a.example" }, ""],
  [{ type: "tg", value: "***" }, ""],
])("a reply to %j opens %s", ([contact, address]) => {
  expect(replyAddress(contact, "a&b\nc", "Go?")).toBe(address);
});
