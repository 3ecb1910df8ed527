import { expect } from "vitest";
import { button, expectText, field, logIn, newPage, submit, test } from "../support/browser.ts";
import { adminToken } from "../support/server.ts";

test("a password is changed", async ({ page, tenant }) => {
  await page.goto("/account");
  await field(page, "Current password").fill(tenant.password);
  await field(page, "New password").fill("another long password");
  await button(page, "Change the password").click();
  await expectText(page.getByRole("status")).toBe("Password changed");
  const response = await page.request.post("/api/auth/login", { data: { login: tenant.login, password: "another long password" } });
  expect(response.status()).toBe(200);
});

test("a user is added, and is told what needs the admin role", async ({ page, tenant, browser, url }) => {
  const user = { login: `${tenant.login}-2`, password: "the colleague's password" };
  await page.goto("/account?tab=users");
  await button(page, "Add a user").click();
  await field(page, "Login").fill(user.login);
  await field(page, "Password").fill(user.password);
  await submit(page, "Add");

  const theirs = await logIn(await newPage(browser, url), user);
  for (const path of ["/account?tab=keys", "/settings?tab=alerts", "/settings?tab=models"]) {
    await theirs.goto(path);
    await expectText(theirs.getByRole("main")).toContain("This needs the admin role");
  }

  await button(page, `Delete ${user.login}`).click();
  await submit(page, "Delete");
  expect(await tenant.call("GET", "/api/users")).toMatchObject({ items: [{ login: tenant.login }] });
});

test("a new key's snippet holds a key that works until it is revoked", async ({ page, url }) => {
  await page.goto("/account?tab=keys");
  await button(page, "Add a key").click();
  await submit(page, "Add");
  const dialog = page.getByRole("dialog");
  await field(dialog, "Show the secret").check();
  const [key, secret] = [...(await dialog.locator("pre").innerText()).matchAll(/'(.+)'/g)].map((match) => match[1]);
  const status = async (): Promise<number> =>
    (await fetch(`${url}/api/queues`, { headers: { Authorization: `Basic ${btoa(`${key}:${secret}`)}` } })).status;
  expect(await status()).toBe(200);

  await submit(page, "Close");
  await button(page, `Revoke ${key}`).click();
  await submit(page, "Revoke");
  await expect.poll(status).toBe(401);
});

test("usage is charted", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "orders" });
  for (const body of "ab") await tenant.call("POST", "/api/queues/orders/messages", { body });
  await expect.poll(async () => JSON.stringify(await tenant.call("GET", "/api/usage"))).toContain('"msgCount":2');
  await page.goto("/account?tab=usage");
  await expectText(page.getByRole("row").filter({ hasText: "SendMessage" })).toMatch(/^SendMessage 2 2/);
  expect(await page.locator("figure canvas").count()).toBe(2);
});

test("the operator needs the admin token, and creates and deletes a tenant", async ({ browser, url }) => {
  const page = await newPage(browser, url);
  await page.goto("/operator");
  await field(page, "Admin token").fill("not the token");
  await button(page, "Unlock").click();
  await expectText(page.getByRole("alert")).toMatch(/token/i);
  await field(page, "Admin token").fill(adminToken);
  await button(page, "Unlock").click();

  await button(page, "New tenant").click();
  await field(page, "Name").fill("acme");
  await submit(page, "Create");
  await expectText(page.getByRole("dialog")).toMatch(/acme is ready.*AWS_ACCESS_KEY_ID/);
  await submit(page, "Close");

  await field(page, "Find a tenant").fill("acme");
  await button(page, "Delete acme").click();
  expect(await button(page, "Delete").isDisabled()).toBe(true);
  await field(page, "Type acme to confirm").fill("acme");
  await submit(page, "Delete");
  await expectText(page.getByRole("main")).toContain("Nothing found");
});
