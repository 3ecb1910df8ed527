import type { Page } from "playwright-core";
import { expect } from "vitest";
import { card, column, design, expectTitles, go, panelOf, toastsOf, vue } from "../support/board.ts";
import { button, choose, expectAccessible, expectText, field, logIn, newPage, submit, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";

function paste(page: Page, text: string): Promise<void> {
  return page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

test("a pasted post becomes a card, and one that would be refused asks first", async ({ page }) => {
  await page.goto("/board");
  await button(page, "Try a post of your own").waitFor();
  await paste(page, posts.go);
  await expectTitles(page, "Inbox").toEqual([go]);
  await paste(page, "Нужен логотип");
  await expectText(page.getByRole("dialog")).toContain("This would be refused: the message is shorter");
  await expectAccessible(page);
  await submit(page, "Make a card anyway");
  await expectTitles(page, "Inbox").toEqual(["Нужен логотип", go]);
});

test("a profile orders the inbox, and filters and unseen cards narrow it", async ({ page, tenant }) => {
  await tenant.ingest(posts.go, posts.vue, posts.design);
  await page.goto("/board");
  await choose(page, "Newest first", "Best fit first");
  await field(page, "What you do, and what you want").fill("Backend developer: Golang, Kafka");
  await expectAccessible(page);
  await submit(page, "Save");
  await expectTitles(page, "Inbox").toEqual([go, vue, design]);

  await expectText(column(page, "Inbox").locator("header")).toBe("Inbox 3 3 new");
  await card(page, go).click();
  await expectText(panelOf(page)).toContain("In your profile: Go");
  await expectText(column(page, "Inbox").locator("header")).toBe("Inbox 3 2 new");
  await button(page, "Unseen").click();
  await expectTitles(page, "Inbox").toEqual([vue, design]);
  await button(page, "Filters").click();
  await field(page, "RUB a month, at least").fill("100000");
  await expectTitles(page, "Inbox").toEqual([vue]);
  await expectAccessible(page);
  await page.reload();
  await expectTitles(page, "Inbox").toEqual([vue]);
  await button(page, "Reset").click();
  await expectTitles(page, "Inbox").toEqual([go, vue, design]);
  await field(page.getByRole("group", { name: "Filters" }), "Stack").fill("golang");
  await expectTitles(page, "Inbox").toEqual([go]);
});

test("several cards are selected, moved in one step and brought back", async ({ page, tenant }) => {
  await tenant.ingest(posts.design, posts.vue, posts.go);
  await page.goto("/board");
  await button(page, "Select").click();
  await card(page, go).click();
  await card(page, vue).click({ modifiers: ["Shift"] });
  await expectAccessible(page);
  await button(page.getByRole("group", { name: "Selected: 2" }), "Take").click();
  await expectTitles(page, "Taken").toEqual([go, vue]);
  await page.keyboard.press("u");
  await expectTitles(page, "Inbox").toEqual([go, vue, design]);

  await choose(page, "Actions for Inbox", "Select all");
  await page.getByText("Selected: 3").waitFor();
  await page.keyboard.press("e");
  await expectText(toastsOf(page)).toContain("3 cards moved to “Archive”.");
});

test("a card is corrected, assigned, answered and reminded of, and its author blocked", async ({ page, tenant }) => {
  await tenant.ingest({ text: posts.go, author: "@anna_hiring" });
  await page.goto("/board");
  await card(page, go).click();
  const panel = panelOf(page);

  await choose(page, "More actions", "Correct the card");
  await field(page, "Company").fill("Склад & Ко");
  await field(page, "Pay up to").fill("6000");
  await field(page, "Contacts").fill("+7 912 345-67-89");
  await page.keyboard.press("Enter");
  await expectAccessible(page);
  await submit(page, "Save");
  await choose(page, "Assign", tenant.login);
  await expectText(panel).toMatch(new RegExp(`4,000–6,000 .*Company Склад & Ко .*79123456789 .*Assignee ${tenant.login}`));

  await button(panel, "Reply").click();
  await button(page, "Templates").click();
  await field(page, "Text").fill("Hi, {company}: {title}? {link}");
  await expectAccessible(page);
  await submit(page, "Save");
  await expectText(page.getByRole("dialog")).toContain("The card has nothing for {link}.");
  const text = encodeURIComponent(`Hi, Склад & Ко: ${go}? {link}`);
  const href = (name: string): Promise<string | null> => page.getByRole("link", { name }).getAttribute("href");
  expect(await href("Write to @anna_hiring")).toBe(`https://t.me/anna_hiring?text=${text}`);
  expect(await href("Write to jobs@sklad.example")).toBe(`mailto:jobs@sklad.example?subject=${encodeURIComponent(go)}&body=${text}`);
  await page.keyboard.press("Escape");

  await choose(page, "Remind", "In an hour");
  await expectText(toastsOf(page)).toContain("The reminder comes on");
  await tenant.call("PATCH", `/api/leads/${new URL(page.url()).searchParams.get("card")}`, { remindAt: Date.now() });
  await expectText(toastsOf(page)).toContain(`Reminder: ${go}`);
  await button(page, "1 reminder").waitFor();
  await expectAccessible(page);
  await button(panel, "Done").click();
  await button(page, "1 reminder").waitFor({ state: "detached" });

  await choose(page, "More actions", "Block the author");
  await submit(page, "Block");
  await expect.poll(() => tenant.titles("trash")).toEqual([go]);
  expect(await tenant.call("GET", "/api/settings")).toMatchObject({ blockedAuthors: ["@anna_hiring"] });
});

test("without the role, a reply leads to no contact", async ({ browser, url, tenant }) => {
  await tenant.ingest({ text: posts.go, author: "@anna_hiring" });
  const clerk = { login: `${tenant.login}-2`, password: tenant.password };
  await tenant.call("POST", "/api/users", clerk);
  const page = await logIn(await newPage(browser, url), clerk);
  await page.goto("/board");
  await card(page, go).click();
  await button(page, "Reply").click();
  await expectText(page.getByRole("dialog")).toContain("Contacts are hidden from you.");
  expect(await page.content()).not.toMatch(/anna_hiring|sklad\.example/);
});
