import { readFileSync } from "node:fs";
import { expect, inject } from "vitest";
import { card, column, design, expectTitles, go, panelOf, vue } from "../support/board.ts";
import { button, choose, expectAccessible, expectText, field, logIn, newPage, phone, submit, test } from "../support/browser.ts";
import { manyPosts, posts } from "../support/posts.ts";

test("an empty board says what to do, and a new card arrives by itself", async ({ page, tenant }) => {
  await page.goto("/");
  await button(page, "Add sources").waitFor();
  await expectAccessible(page);

  await tenant.ingest(posts.go);
  await expectTitles(page, "Inbox").toEqual([go]);
  await tenant.ingest(posts.vue);
  await expectTitles(page, "Inbox").toEqual([vue, go]);
});

test("cards are triaged, and the moves undone, by keyboard alone", async ({ page, tenant }) => {
  await tenant.ingest(posts.design, posts.vue, posts.go);
  await page.goto("/board");
  await expectTitles(page, "Inbox").toEqual([go, vue, design]);

  for (const key of "jtxs") await page.keyboard.press(key);
  await expectTitles(page, "Taken").toEqual([go]);
  await expect
    .poll(() => tenant.call("GET", "/api/leads?col=trash"))
    .toMatchObject({
      items: [
        { title: vue, spam: false },
        { title: design, spam: true },
      ],
    });

  for (const key of "uu") await page.keyboard.press(key);
  await expectTitles(page, "Inbox").toEqual([vue, design]);
  await expect.poll(() => page.locator(":focus h3").allInnerTexts()).toEqual([vue]);

  await page.keyboard.press("m");
  await page.getByRole("menuitem", { name: "Archive" }).press("Enter");
  await expect.poll(() => tenant.titles("archive")).toEqual([vue]);
  await button(page, "Undo").click();
  await expect.poll(() => tenant.titles("inbox")).toEqual([vue, design]);
});

test("a card is dragged to another column", async ({ page, tenant }) => {
  await tenant.ingest(posts.go);
  await page.goto("/board");
  await card(page, go).dragTo(column(page, "Taken"), { steps: 5 });
  await expectTitles(page, "Taken").toEqual([go]);
  expect(await tenant.titles("taken")).toEqual([go]);
});

test("an open card shows its pay, contacts and copies, takes a comment, and lives in the URL", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/boards", { name: "Backend", autoFile: true, rules: { keywords: ["склад"] } });
  await tenant.ingest(posts.go);
  await tenant.ingest({ text: posts.go, dialogId: "other", channelName: "Other channel", link: "https://t.me/other/7" });
  await page.goto("/board");
  await card(page, go).click();

  const panel = page.getByRole("complementary", { name: "Card" });
  await expectText(field(panel, "Pay")).toMatch(/^4,000–5,000 \$\/month ≈ [\d,–]+ ₽\/month at the built-in rates .*4000–5000\$/);
  await expectText(panel).toContain("Stack Go PostgreSQL Kafka Matched by склад");
  await expectText(panel).toContain("Company Северный склад");
  await expectText(panel).toContain("Also in 1 channel Other channel");
  const links = await panel.getByRole("link").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  expect(links).toEqual(["https://t.me/anna_hiring", "mailto:jobs@sklad.example", "https://t.me/other/7"]);

  await field(panel, "Leave a note…").fill("Wrote to Anna");
  await button(panel, "Comment").click();
  await expectText(panel).toContain(`${tenant.login} just now Wrote to Anna`);
  await page.reload();
  await expectText(panel).toContain("Wrote to Anna");
  await page.keyboard.press("Escape");
  await expect.poll(() => page.url()).not.toContain("card=");
});

test("markup in a post stays text", async ({ page, tenant }) => {
  const markup = '<img src="/favicon.svg"><b>bold</b> {{ 1 + 1 }}';
  await tenant.ingest({ text: `${posts.go}\n${markup}`, channelName: "<i>Jobs</i>" });
  await page.goto("/board");
  await card(page, go).click();
  await page.getByText("Original post").click();
  await expectText(page.locator("details")).toContain(markup);
  await expectText(card(page, go)).toContain("<i>Jobs</i>");
  expect(await page.locator("main :is(img, b, i)").count()).toBe(0);
});

test("search and order survive a reload, and the CSV follows the search", async ({ page, tenant }) => {
  await tenant.ingest(posts.go, posts.design, posts.vue);
  await page.goto("/board");
  await choose(page, "Newest first", "Best paid first");
  await expectTitles(page, "Inbox").toEqual([go, vue, design]);
  await field(page, "Search cards").fill("разработчику");
  await expectTitles(page, "Inbox").toEqual([go, vue]);
  await page.reload();
  await expectTitles(page, "Inbox").toEqual([go, vue]);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Export CSV" }).click()]);
  const csv = readFileSync(await download.path(), "utf8");
  expect([go, vue, design].filter((title) => csv.includes(title))).toEqual([go, vue]);
});

test("a board's rules are previewed, take the stored cards, and then file new ones", async ({ page, tenant }) => {
  await tenant.ingest(posts.go, posts.design);
  await page.goto("/board");
  await button(page, "New board").click();
  await field(page, "Name").fill("Code");
  await field(page, "Stack").fill("Go, Vue");
  await page.keyboard.press("Enter");
  await expectText(field(page, "Preview")).toBe(`1 card matches ${go} Go`);
  expect(await field(page, "Move 1 matching card here from the inbox").isChecked()).toBe(true);
  await submit(page, "Create");
  await expectTitles(page, "Code").toEqual([go]);
  await button(page, "Undo").click();
  await expectTitles(page, "Code").toEqual([]);

  await tenant.ingest(posts.vue);
  await expectTitles(page, "Code").toEqual([vue]);
  await choose(page, "Actions for Code", "Collapse");
  await page.reload();
  await button(page, "Code 1 1 new").click();

  const { items } = await tenant.call<{ items: { id: string }[] }>("GET", "/api/boards");
  await tenant.call("POST", "/api/alerts", { col: items[0].id, kind: "webhook", url: inject("outside") });
  await choose(page, "Actions for Code", "Delete the board");
  await expectText(page.getByRole("dialog")).toContain("Its 1 alert is deleted too.");
  await submit(page, "Delete");
  await expectTitles(page, "Inbox").toEqual([vue, design, go]);
});

test("a long column draws only the cards in view, down to its last", async ({ page, tenant }) => {
  await tenant.call("PATCH", "/api/settings", { similarDedup: false });
  await tenant.call("POST", "/api/pipeline/import", manyPosts(600));
  await tenant.drained();
  const { items } = await tenant.call<{ items: { title: string }[] }>("GET", "/api/leads?offset=599");
  await page.goto("/board");

  await column(page, "Inbox")
    .getByRole("list")
    .evaluate((list) => list.scrollIntoView({ block: "end" }));
  await expectText(page.locator("[aria-posinset='600'] h3")).toBe(items[0].title);
  expect(await page.locator("[aria-posinset]").count()).toBeLessThan(20);
});

test("on a phone a card is taken once by a double tap, found in another column, moved and brought back", async ({
  browser,
  url,
  tenant,
}) => {
  await tenant.ingest(posts.vue, posts.go);
  const page = await logIn(await newPage(browser, url, phone), tenant);
  await page.goto("/board");
  await card(page, go).tap();
  const { x, y } = (await button(page, "Take").boundingBox()) ?? { x: 0, y: 0 };
  await Promise.all([page.touchscreen.tap(x + 9, y + 9), page.touchscreen.tap(x + 12, y + 12)]);
  await expectText(panelOf(page).locator("h2").first()).toBe(vue);
  await button(panelOf(page), "Close").tap();
  await button(page, "Taken 1").waitFor();

  await field(page, "Search cards").fill("kafka");
  await expectTitles(page, "Taken").toEqual([go]);
  await button(page, "Inbox 0").waitFor();
  await expectAccessible(page);
  await button(page, "Move to…").tap();
  await page.getByRole("menuitem", { name: "Archive" }).tap();
  await expect.poll(() => tenant.titles("archive")).toEqual([go]);
  await button(page, "Undo the last move").tap();
  await expectTitles(page, "Taken").toEqual([go]);
  expect(await tenant.titles("inbox")).toEqual([vue]);
});
