import { expect, inject, onTestFinished } from "vitest";
import { button, expectAccessible, expectText, field, logIn, newPage, submit, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";
import { Server } from "../support/server.ts";
import { Tenant } from "../support/tenant.ts";

const unpaid = `Нужен разработчик для стартапа. ${"Очень интересный проект. ".repeat(14)}Работа без оплаты, за долю.`;

test("waiting posts are listed, and the counts and the funnel follow the pump", async ({ browser }) => {
  const server = new Server(inject("binary"), inject("outside"), { SLUICE_PUMP_INTERVAL: "0" });
  onTestFinished(() => server.remove());
  await server.start();
  const tenant = await Tenant.create(server.url);
  const page = await logIn(await newPage(browser, server.url), tenant);
  await page.goto("/processing");
  await expectText(page.getByRole("main")).toContain("Nothing is waiting");

  for (const text of [posts.go, posts.resume]) await tenant.call("POST", "/api/pipeline/ingest", { text });
  await expectText(field(page, "Waiting")).toBe("Waiting 2");
  await expectText(page.getByRole("article")).toMatch(/Go-разработчик.*Ищу работу/);
  await expectAccessible(page);

  await tenant.call("POST", "/api/admin/tick");
  await expectText(field(page, "Waiting")).toBe("Waiting 0");
  await expectText(field(page, "The last 24 hours")).toMatch(/^2 posts processed 1 became a card 50%/);
  await page.getByRole("link", { name: "résumé 1" }).click();
  await expectText(page.getByRole("article")).toContain("Ищу работу");
});

test("a reject says why, shows its full text, and is returned with a reason", async ({ page, tenant }) => {
  await tenant.call("PATCH", "/api/settings", { stopPhrases: ["без оплаты"] });
  await tenant.ingest(unpaid);
  await page.goto("/processing?tab=rejects");

  const row = page.getByRole("article");
  await expectText(row).toMatch(/^stop phrase rules .*без оплаты/);
  await expectText(row.locator("p mark")).toBe("без оплаты");
  await button(row, "Show the full text").click();
  await expectText(row).toContain(unpaid);

  await button(row, "Return").click();
  await field(page, "Why was the verdict wrong? (optional)").fill("A share is pay too");
  await submit(page, "Return");
  await expectText(row).toContain("Returned: A share is pay too");
  await expect.poll(() => tenant.titles("inbox")).toHaveLength(1);
});

test("a return that is refused says why, and keeps the reason", async ({ page, tenant }) => {
  await tenant.ingest(posts.go, posts.go);
  await page.goto("/processing?tab=rejects");
  await button(page, "Return").click();
  const reason = page.getByRole("dialog").getByRole("textbox");
  await reason.fill("Not a copy");
  await reason.press("Enter");
  await expectText(page.getByRole("alert")).toMatch(/duplicate/i);
  expect(await reason.inputValue()).toBe("Not a copy");
});

test("rejects are paged, searched, filtered, deleted and cleared", async ({ page, tenant }) => {
  const short = Array.from({ length: 26 }, (_, i) => ({ text: `Привет ${i}`, dialogId: "chat", channelName: "Chat" }));
  await tenant.ingest(...short, posts.resume);
  await page.goto("/processing?tab=rejects");
  const rows = page.getByRole("article");
  const expectRows = (count: number): Promise<void> => expect.poll(() => rows.count()).toBe(count);

  await expectRows(25);
  await button(page, "Next page").click();
  await expectText(page.getByRole("main")).toContain("26–27 of 27");

  await field(page, "Search rejects").pressSequentially("тестировщ");
  await expectRows(1);
  await expectText(rows.locator("p mark")).toContain("тестировщ");
  await field(page, "Channel").selectOption("chat");
  await button(page, "Reset the filters").click();
  await expectRows(25);

  await field(page, "Stage").selectOption("resume");
  await expectRows(1);
  await page.reload();
  await expectRows(1);
  await button(rows, "Delete").click();
  await expectText(page.getByRole("link", { name: "Rejects" })).toBe("Rejects 26");

  await button(page, "Clear").click();
  await expectText(page.getByRole("dialog")).toContain("All 26 rejects");
  await submit(page, "Clear");
  expect(await tenant.call("GET", "/api/pipeline/stats")).toMatchObject({ rejected: 0 });
});
