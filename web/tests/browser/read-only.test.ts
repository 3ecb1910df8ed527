import type { Page } from "playwright-core";
import { expect, inject } from "vitest";
import { button, expectAccessible, expectText, field, logIn, newPage, submit, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";

/** The names of the page's buttons, file fields and menu items. */
async function controls(page: Page): Promise<string[]> {
  await page.locator("h1").waitFor();
  await page.waitForFunction(() => !document.querySelector(".skeleton"));
  const names = await page
    .locator("main :is(button:not([role=switch], [aria-haspopup], [aria-expanded], .word *), input[type=file])")
    .evaluateAll((all) => all.map((control) => control.ariaLabel ?? control.textContent.trim()));
  for (const menu of await page.locator("main [aria-haspopup=menu]").all()) {
    await menu.click();
    await page.getByRole("menu").waitFor();
    names.push(...(await page.getByRole("menuitem").allInnerTexts()));
    await page.keyboard.press("Escape");
  }
  return names;
}

test("a read-only admin is offered nothing that would be refused", { timeout: 240_000 }, async ({ page, tenant, browser, url }) => {
  await tenant.call("POST", "/api/boards", { name: "Go" });
  await tenant.ingest(posts.go, "short");
  const { arn } = await tenant.call("POST", "/api/queues", { name: "dead", tags: { team: "shop" } });
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: arn, maxReceiveCount: 1 });
  await tenant.call("POST", "/api/queues", { name: "posts", attributes: { RedrivePolicy }, tags: { "sluice:pipeline": "in" } });
  await tenant.call("POST", "/api/topics", { name: "events" });
  await tenant.call("POST", "/api/topics/events/subscriptions", { queueArn: arn });
  await tenant.call("POST", "/api/registry/subjects/orders/versions", { schema: '"string"' });
  await tenant.call("POST", "/api/alerts", { col: "inbox", kind: "webhook", url: inject("outside") });
  const { items } = await tenant.call<{ items: { id: string }[] }>("GET", "/api/leads");

  const user = { login: `${tenant.login}-2`, password: "the auditor's password" };
  await page.goto("/account?tab=users");
  await button(page, "Add a user").click();
  await field(page, "Login").fill(user.login);
  await field(page, "Password").fill(user.password);
  for (const role of ["admin", "read-only"]) await field(page, role).click();
  await submit(page, "Add");

  const theirs = await logIn(await newPage(browser, url), user);
  const refused: string[] = [];
  theirs.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  const offered = new Set<string>();
  for (const path of [
    ...["/board", "/processing", "/processing?tab=rejects", "/sources", "/schemas", "/schemas/orders", "/queues"],
    ...[
      "/queues/dead?tab=details",
      "/queues/dead?tab=access",
      "/queues/dead?tab=history",
      "/queues/dead?tab=delivery",
      "/topics",
      "/topics/events",
      "/settings?tab=models",
      "/settings?tab=alerts",
      "/account?tab=users",
      "/account?tab=keys",
    ],
    `/board?card=${items[0]?.id}`,
  ]) {
    await theirs.goto(path);
    if (path.includes("card=")) await theirs.locator("aside h2").first().waitFor();
    for (const name of await controls(theirs)) offered.add(name);
  }
  await theirs.keyboard.press("t");
  await expectText(theirs.getByRole("navigation").first()).toContain("You can look, but not change anything.");
  await expectAccessible(theirs);

  expect([...offered].sort()).toEqual([
    "Best fit first",
    "Best paid first",
    "Close",
    "Collapse",
    "Copy",
    "Export CSV",
    "Keyboard shortcuts",
    "Newest first",
    "Open the queue",
    "Unseen",
    "Use an example",
  ]);
  expect(refused).toEqual([]);
});
