import { expect } from "vitest";
import { button, choose, expectAccessible, expectText, field, logIn, newPage, submit, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";

const record = (...fields: object[]): string => JSON.stringify({ type: "record", name: "Order", fields });
const email = { name: "email", type: "string", pii: true };

test("a subject is registered, refuses a breaking version by its field, and is deleted", async ({ page, tenant }) => {
  const subject = "заказы/<b>";
  await tenant.call("POST", "/api/queues", { name: "orders", tags: { "sluice:schema": subject } });
  await page.goto("/schemas");
  await expectText(page.locator("main")).toContain("No schemas yet");
  await button(page, "New subject").click();
  await field(page, "Subject").fill(subject);
  await field(page, "Schema").fill(record(email));
  await submit(page, "Register");
  await expectText(page.locator("h1")).toBe(subject);
  await page.reload();
  await expectText(page.locator("pre").first()).toContain('"pii": true');
  await page.getByRole("link", { name: "orders us-east-1", exact: true }).waitFor();

  const addTotal = async (): Promise<void> => {
    await button(page, "New version").click();
    expect(JSON.parse(await field(page, "Schema").inputValue())).toEqual(JSON.parse(record(email)));
    await field(page, "Schema").fill(record(email, { name: "total", type: "int" }));
  };
  await addTotal();
  await button(page, "Register").click();
  await expectText(page.getByRole("dialog")).toContain("field 'total'");
  await expectAccessible(page);
  await submit(page, "Cancel");
  await field(page, "Compatibility").selectOption("FORWARD");
  await expectText(page.locator("main")).toContain("The last version must read");
  await addTotal();
  await submit(page, "Register");
  await expectText(page.locator("pre").first()).toContain("total");

  await field(page, "Version").selectOption("1");
  await expectText(page.locator("pre").first()).toMatch(/^(?!.*total).*email/);
  await choose(page, "Actions", "Delete version 1");
  await submit(page, "Delete");
  expect(await tenant.call("GET", `/api/registry/subjects/${encodeURIComponent(subject)}/versions`)).toEqual([2]);
  await choose(page, "Actions", "Delete the subject");
  await submit(page, "Delete");
  await expectText(page.locator("main")).toContain("No schemas yet");
});

test("a user without pii-viewer sees a card's contacts masked, and not as links", async ({ browser, url, tenant }) => {
  const clerk = { login: `${tenant.login}-clerk`, password: tenant.password, roles: [] };
  await tenant.call("POST", "/api/users", clerk);
  await tenant.ingest(`${posts.go}\nContact: @zorro_hr`);
  const { items } = await tenant.call<{ items: { id: string }[] }>("GET", "/api/leads");

  const page = await logIn(await newPage(browser, url), clerk);
  await page.goto(`/board?card=${items[0]?.id}`);
  await expectText(page.locator("aside")).toContain("***");
  expect(await page.content()).not.toMatch(/zorro|href="[^"]*\*/);

  await tenant.call("PATCH", "/api/settings", { blockedAuthors: ["@zorro_hr"] });
  await page.goto("/settings");
  await expect.poll(() => field(page, "Blocked authors").inputValue()).toBe("***");
  expect(await field(page, "Blocked authors").isEditable()).toBe(false);
});
