import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { expect } from "vitest";
import { button, choose, expectAccessible, expectText, field, logIn, newPage, phone, submit, test } from "../support/browser.ts";
import { Tenant } from "../support/tenant.ts";

async function secondWindow(browser: Browser, tenant: Tenant, path: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await logIn(await newPage(browser, tenant.url, options), tenant);
  await page.goto(path);
  return page;
}

test("two people's settings do not overwrite each other, and a phone shows the conflict", async ({ page, browser, tenant }) => {
  const mine = await secondWindow(browser, tenant, "/settings", phone);
  await field(mine, "Stop phrases").fill("crypto");
  await mine.keyboard.press("Enter");

  await page.goto("/settings");
  await field(page, "Shortest post").fill("40");
  await field(page, "Stop phrases").fill("casino");
  await page.keyboard.press("Enter");
  await button(page, "Save").click();
  await expect.poll(() => field(mine, "Shortest post").inputValue(), { timeout: 15_000 }).toBe("40"); // sooner than the slow poll

  await button(mine, "Save").tap();
  await expectText(mine.getByRole("alert")).toMatch(/^Not saved/);
  await expectText(mine.getByRole("main")).toMatch(/crypto.*It is now: Stop phrases: casino/);
  expect(await tenant.call("GET", "/api/settings")).toMatchObject({ stopPhrases: ["casino"] });
  expect(await mine.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.viewport?.width);
  await expectAccessible(mine);

  await button(mine, "Save").tap();
  await button(page, "Remove crypto").waitFor();
  expect(await tenant.call("GET", "/api/settings")).toMatchObject({ stopPhrases: ["crypto"], minLen: 40 });
});

test("a queue's Edit dialog keeps a redrive policy set meanwhile, and its page says when it is deleted", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "orders" });
  await page.goto("/queues/orders");
  await choose(page, "Actions", "Edit");
  await field(page, "Visibility timeout, s").fill("120");
  await field(page, "Delivery delay, s").fill("5");

  const { arn } = await tenant.call("POST", "/api/queues", { name: "dead" });
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: arn, maxReceiveCount: 3 });
  await tenant.call("PATCH", "/api/queues/orders", { attributes: { RedrivePolicy, DelaySeconds: "9" } });
  await expect.poll(() => field(page, "Dead-letter queue").inputValue()).toBe(arn);
  await expectText(page.getByRole("dialog")).toContain("It is now: Delivery delay, s: 9");
  await button(page, "Use these values").click();
  await submit(page, "Save");
  const attributes = { RedrivePolicy, VisibilityTimeout: "120", DelaySeconds: "9" };
  expect(await tenant.call("GET", "/api/queues/orders")).toMatchObject({ attributes });

  await button(page, "Send a message").click();
  await field(page, "Body").fill("typed");
  await tenant.call("DELETE", "/api/queues/orders");
  await button(page, "Send").click();
  await expectText(page.getByRole("alert")).toContain("has been deleted");
  expect(await field(page, "Body").inputValue()).toBe("typed");
  await submit(page, "Cancel");
  await expectText(page.getByRole("main")).toBe("Queues orders This queue has been deleted Go to the queues");
});

test("a user's roles follow another admin, and a stale save or delete is refused", async ({ page, tenant }) => {
  await page.goto("/account?tab=users");
  await button(page, "Add a user").waitFor();
  const login = `${tenant.login}-2`;
  const { id } = await tenant.call("POST", "/api/users", { login, password: tenant.password });
  await button(page, `Roles of ${login}`).click();
  await field(page, "admin").click();
  await tenant.call("PATCH", `/api/users/${String(id)}`, { roles: ["read-only"] });
  await button(page, "Save").click();
  await expectText(page.getByRole("dialog")).toMatch(/Roles: read-only .*Not saved/);
  expect(await tenant.call("GET", "/api/users")).toMatchObject({ items: [{}, { roles: ["read-only"] }] });

  await submit(page, "Cancel");
  await button(page, `Delete ${login}`).click();
  await tenant.call("PATCH", `/api/users/${String(id)}`, { roles: ["admin"] });
  await submit(page, "Delete");
  await page.getByText("Nothing was done").waitFor();
  expect(await tenant.call("GET", "/api/users")).toMatchObject({ items: [{}, { roles: ["admin"] }] });
});

test("a window catches up on what happened while its stream was cut", async ({ page, tenant }) => {
  await page.route("**/api/events?*", (route) => route.abort());
  await page.goto("/topics");
  await expectText(page.getByRole("main")).toContain("No topics yet");
  await tenant.call("POST", "/api/topics", { name: "events" });
  await page.unrouteAll();
  await page.getByRole("link", { name: "events" }).waitFor({ timeout: 15_000 });
});

test("an older tab does not act on the tenant that another tab has logged in to", async ({ page, tenant, url }) => {
  const other = await Tenant.create(url);
  await page.goto("/settings");
  await field(page, "Shortest post").fill("99");
  await logIn(page, other); // the cookie is the one that all tabs share
  await button(page, "Save").dispatchEvent("click");
  await expectText(page.getByRole("dialog")).toContain("Another tab has logged in to another workspace");
  await expectAccessible(page);

  await field(page, "Password").fill(tenant.password);
  await submit(page, "Log in");
  await button(page, "Save").click();
  await expect.poll(() => tenant.call("GET", "/api/settings")).toMatchObject({ minLen: 99 });
  expect(await other.call("GET", "/api/settings")).toMatchObject({ minLen: 24 });
});

test("a write whose answer is lost is done once, however often it is retried", async ({ browser, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "orders" });
  const page = await secondWindow(browser, tenant, "/queues/orders", phone);

  /** The server does the next two writes, and the page gets a broken connection, and then a gateway's error. */
  async function retryTwice(path: string, press: string): Promise<void> {
    let calls = 0;
    await page.route(`**${path}*`, async (route) => {
      if (route.request().method() === "GET" || ++calls > 2) return route.continue();
      await route.fetch();
      await (calls === 1 ? route.abort("connectionreset") : route.fulfill({ status: 502 }));
    });
    for (const told of ["it will not be done twice", "error 502"]) {
      await button(page.getByRole("dialog"), press).tap();
      await expectText(page.getByRole("alert")).toContain(told);
    }
    await submit(page, press);
  }

  for (const retried of [true, false]) {
    await button(page, "Send a message").tap();
    await field(page, "Body").fill("once");
    await (retried ? retryTwice("/api/queues/orders/messages", "Send") : submit(page, "Send"));
    expect(await tenant.call("GET", "/api/queues/orders")).toMatchObject({ visible: retried ? 1 : 2 });
  }

  await page.goto("/account?tab=keys");
  await button(page, "Add a key").tap();
  await field(page, "Access").selectOption("All queues and the API");
  await field(page, "Expires").selectOption("In 7 days");
  await retryTwice("/api/keys", "Add");
  await expectText(page.getByRole("dialog")).toContain("Your new key");
  expect(await tenant.call("GET", "/api/keys")).toMatchObject({ items: [{}, {}] });
});
