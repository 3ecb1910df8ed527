import type { Page } from "playwright-core";
import { expect } from "vitest";
import { card, design, expectTitles, go, panelOf, toastsOf, vue } from "../support/board.ts";
import { button, choose, expectText, field, logIn, newPage, submit, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";

async function press(page: Page, title: string, key: string): Promise<void> {
  await card(page, title).focus();
  await page.keyboard.press(key);
}

test("two windows see each other's moves, and neither undoes or deletes the other's", async ({ page, browser, url, tenant }) => {
  await tenant.ingest(posts.design, posts.vue, posts.go);
  const other = await logIn(await newPage(browser, url), tenant);
  for (const window of [page, other]) await window.goto("/board");

  await press(page, go, "t");
  await expectTitles(other, "Taken").toEqual([go]);
  await press(other, go, "e");
  await expectTitles(page, "Taken").toEqual([]);
  await button(page, "Undo the last move").click();
  await expectText(toastsOf(page)).toContain("Not undone: the card has since been moved");
  expect(await tenant.titles("archive")).toEqual([go]);

  await press(page, vue, "t");
  await expectTitles(other, "Taken").toEqual([vue]);
  await choose(page, "Actions for Taken", "Delete all cards");
  await expectText(page.getByRole("dialog")).toContain("1 card is deleted for good.");
  await card(other, vue).click();
  await field(other, "Leave a note…").fill("Half a thought");
  await card(other, design).dragTo(other.getByRole("region", { name: "Taken", exact: true }), { steps: 5 });
  await expect.poll(() => tenant.titles("taken")).toEqual([vue, design]);
  await submit(page, "Delete");
  await expectTitles(other, "Taken").toEqual([design]);
  await expectText(panelOf(other)).toContain("This card has been deleted.");
  expect(await field(other, "Leave a note…").inputValue()).toBe("Half a thought");
});

test("a window that has missed a change moves and saves nothing over it", async ({ page, tenant }) => {
  await tenant.ingest(posts.go);
  const board = await tenant.call("POST", "/api/boards", { name: "Code", rules: { stack: ["Java"] } });
  const { items } = await tenant.call<{ items: { id: string }[] }>("GET", "/api/leads");
  await page.route("**/api/events?*", () => undefined); // it never answers
  await page.goto("/board");
  await card(page, go).waitFor();

  await tenant.call("PATCH", `/api/leads/${items[0].id}`, { col: "taken" });
  await press(page, go, "x");
  await expectText(toastsOf(page)).toContain("Not moved: someone has just moved");
  await expectTitles(page, "Taken").toEqual([go]);

  await choose(page, "Actions for Code", "Edit the board");
  await field(page, "Remote").check();
  await tenant.call("PATCH", `/api/boards/${board.id}`, { rules: { stack: ["Rust"] } });
  await button(page, "Save").click();
  await expectText(page.getByRole("dialog")).toMatch(/Rust.*Not saved/);
  await submit(page, "Save");
  expect(await tenant.call("GET", "/api/boards")).toMatchObject({ items: [{ rules: { stack: ["Rust"], workFormats: ["remote"] } }] });
});

test("a server that fails mid-action loses no card, undo or comment", async ({ page, tenant }) => {
  await tenant.ingest(posts.go);
  await page.goto("/board");
  const failOnce = (path: string): Promise<unknown> =>
    page.route(path, (route) => route.fulfill({ status: 500, json: { detail: "internal error", code: "InternalFailure" } }), { times: 1 });

  await card(page, go).waitFor();
  await failOnce("**/api/leads/l_*");
  await press(page, go, "t");
  await expectText(toastsOf(page)).toContain(`${go} internal error`);
  await expectTitles(page, "Inbox").toEqual([go]);

  await press(page, go, "t");
  await expect.poll(() => tenant.titles("taken")).toEqual([go]);
  await failOnce("**/api/leads/undo");
  await page.keyboard.press("u");
  await expectText(toastsOf(page)).toContain("The undo did not go through.");
  await page.keyboard.press("u");
  await expectTitles(page, "Inbox").toEqual([go]);

  await card(page, go).click();
  const note = field(page, "Leave a note…");
  await note.fill("Call on Monday");
  await page.reload();
  // The server stores it, and its answer is lost.
  await page.route("**/comments", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Comment").click();
  await panelOf(page).getByRole("alert").waitFor();
  expect(await note.inputValue()).toBe("Call on Monday");
  await button(page, "Comment").click();
  await expect.poll(() => note.inputValue()).toBe("");
  expect(await tenant.call("GET", "/api/leads")).toMatchObject({ items: [{ comments: [{ text: "Call on Monday" }] }] });
});

test("a reject's deletion is undone, and every window follows the rejects", async ({ page, browser, url, tenant }) => {
  await tenant.ingest("Привет", "Пока");
  const other = await logIn(await newPage(browser, url), tenant);
  for (const window of [page, other]) await window.goto("/processing?tab=rejects");

  await button(page, "Delete").first().dblclick({ delay: 60 });
  await expect.poll(() => other.getByRole("article").count()).toBe(1);
  await button(page, "Undo").click();
  await expect.poll(() => other.getByRole("article").count()).toBe(2);

  await button(page, "Return").first().click();
  await submit(page, "Return");
  await expectText(other.getByRole("article").first()).toContain("Returned");
  await expectText(field(other, "The last 24 hours")).toMatch(/^2 posts processed 1 became a card/);
});
