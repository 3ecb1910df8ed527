import { readFile } from "node:fs/promises";
import { expect } from "vitest";
import { button, expectText, field, logIn, newPage, test } from "../support/browser.ts";

test("the log says who did what, by kind and by page, to admins only", async ({ page, browser, url, tenant }) => {
  for (let i = 0; i < 50; i++) await tenant.call("POST", "/api/queues", { name: `queue-${i}` });
  await page.request.put("/api/registry/config/orders", { data: { compatibility: "FULL" }, failOnStatusCode: true });

  await page.goto("/audit");
  const newest = page.locator("details").first();
  await expectText(newest).toContain(`Compatibility changed orders ${tenant.login}`);
  await newest.locator("summary").click();
  await expectText(newest).toMatch(/"compatibility": "FULL".* Hash [0-9a-f]{64}/);
  await button(page, "Next page").click();
  await expectText(newest).toContain("Queue created queue-0");
  await field(page, "Kind of act").selectOption("schema");
  await expectText(page.locator("main")).toContain("1–1 of 1");

  const clerk = { login: `${tenant.login}-clerk`, password: tenant.password, roles: [] };
  await tenant.call("POST", "/api/users", clerk);
  const other = await logIn(await newPage(browser, url, { locale: "ru" }), clerk);
  await other.goto("/audit");
  await expectText(other.locator("main")).toContain("Журнал аудита Нужна роль admin");
});

test("the log is narrowed by time, actor, action and object, and exported as it is shown", async ({ page, tenant }) => {
  for (const name of ["-orders", "invoices"]) await tenant.call("POST", "/api/queues", { name });
  for (const name of ["-orders", "invoices"]) await page.request.post(`/api/queues/${name}/purge`, { failOnStatusCode: true });
  const main = page.locator("main");
  const narrow = async (label: string, value: string, shown: string): Promise<void> => {
    await field(page, label).fill(value);
    await field(page, label).blur();
    await expectText(main).toContain(shown);
  };

  await page.goto("/audit");
  await narrow("Object", "ORDERS", "1–2 of 2");
  await narrow("Who", tenant.login, "1–1 of 1");
  await narrow("Until", "2020-01-01T00:00", "No such acts yet");
  await narrow("Until", "", "1–1 of 1");
  await narrow("From", "2020-01-01T00:00", "Queue purged -orders");
  await field(page, "Kind of act").selectOption("queue.create");
  await expectText(main).toContain("No such acts yet");
  await field(page, "Kind of act").selectOption("queue.purge");
  await expectText(main).toContain("1–1 of 1");

  await page.reload();
  const saving = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  const lines = (await readFile(await (await saving).path(), "utf8")).trim().split("\n");
  expect(lines).toHaveLength(2);
  expect(lines[1]).toContain(`${tenant.login},queue.purge,'-orders`);

  await page.goto("/audit?actor=The+operator");
  await expectText(main).toContain("Workspace created");
});
