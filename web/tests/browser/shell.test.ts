import { expect, inject, onTestFinished } from "vitest";
import { button, expectText, field, logIn, newPage, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";
import { Server } from "../support/server.ts";
import { Tenant } from "../support/tenant.ts";
import { firstScreenBytes } from "../support/weight.ts";

test("logging in keeps the address that was asked for, and logging out ends the session", async ({ browser, url, tenant }) => {
  const page = await newPage(browser, url);
  await page.goto("/processing?tab=rejects");
  await field(page, "Login").fill(tenant.login);
  await field(page, "Password").fill("a wrong password");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("alert")).toBe("The login or the password is wrong.");
  await field(page, "Password").fill(tenant.password);
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("main")).toContain("No rejects");

  await page.getByRole("button", { name: tenant.login }).click();
  await page.getByRole("menuitem", { name: "Log out" }).click();
  await button(page, "Log in").waitFor();
  expect((await page.request.get("/api/auth/me")).status()).toBe(401);
});

test("the language and the theme are remembered, and the server's words follow", async ({ page, tenant }) => {
  await tenant.ingest("Привет");
  await page.goto("/processing?tab=rejects");
  await expectText(page.getByRole("article")).toContain("too short");
  for (const name of ["Dark", "Русский"]) {
    await page.getByRole("button", { name: tenant.login }).click();
    await page.getByRole("menuitem", { name }).click();
  }
  await expectText(page.getByRole("article")).toContain("короткое сообщение");
  await page.reload();
  await expectText(page.getByRole("heading", { level: 1 })).toBe("Обработка");
  expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe("dark");
});

test("an ended session asks for the password, and loses nothing that was typed", async ({ page, tenant }) => {
  await page.goto("/sources");
  await field(page, "Links, one a line").fill("@go_jobs");
  await page.request.post("/api/auth/logout");
  await field(page, "Password").fill(tenant.password);
  await page.keyboard.press("Enter");
  await button(page, "Add").click();
  await expectText(page.locator("tbody tr")).toContain("Go Jobs");
});

test("a lost connection is shown, and heals by itself", async ({ browser }) => {
  const server = new Server(inject("binary"), inject("outside"));
  onTestFinished(() => server.remove());
  await server.start();
  const tenant = await Tenant.create(server.url);
  await tenant.ingest(posts.go);
  const page = await logIn(await newPage(browser, server.url), tenant);
  await page.goto("/board");
  await page.getByRole("heading", { name: "Go-разработчик" }).click();
  await field(page, "Leave a note…").fill("Typed before the outage");

  await server.stop();
  const banner = page.getByText("The connection to Sluice is lost");
  await banner.waitFor();
  await button(page, "Comment").click();
  await expectText(page.getByRole("alert")).toContain("Sluice cannot be reached");

  await server.start();
  await banner.waitFor({ state: "detached" });
  await button(page, "Comment").click();
  await expectText(field(page, "Comments")).toContain("just now Typed before the outage");
  await tenant.ingest(posts.vue);
  await page.getByRole("heading", { name: "Vue-разработчик" }).waitFor();
});

test("the first screen takes under 250 KB of gzipped JavaScript", async ({ page }) => {
  const bytes = await firstScreenBytes(page);
  expect(bytes).toBeGreaterThan(20_000);
  expect(bytes).toBeLessThan(250_000);
});
