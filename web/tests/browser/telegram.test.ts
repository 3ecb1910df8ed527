import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { beforeAll, expect, inject } from "vitest";
import { button, expectAccessible, expectText, field, logIn, newPage, phone, submit, test } from "../support/browser.ts";
import { scratchFolder, Server } from "../support/server.ts";
import { Tenant } from "../support/tenant.ts";

let server: Server;

// These tests have a Sluice of their own, whose Telegram is gotd's test server.
beforeAll(async () => {
  const folder = scratchFolder();
  const program = join(folder, "telegram");
  execFileSync("go", ["build", "-o", program, "./modules/leads/sources/account/telegramtest/serve"], { cwd: "..", stdio: "inherit" });
  const telegram = spawn(program, [folder], { stdio: ["pipe", "pipe", "inherit"] });
  const [settings] = (await once(createInterface(telegram.stdout), "line")) as [string];
  server = new Server(inject("binary"), inject("outside"), JSON.parse(settings) as Record<string, string>);
  await server.start();
  return async () => {
    await server.remove();
    telegram.stdin.end();
    rmSync(folder, { recursive: true });
  };
}, 300_000);

async function startSignIn(browser: Browser, options?: BrowserContextOptions): Promise<{ page: Page; tenant: Tenant }> {
  const tenant = await Tenant.create(server.url);
  const page = await logIn(await newPage(browser, server.url, options), tenant);
  await page.goto("/sources");
  await button(page, "Sign in").click();
  await field(page, "api_id").fill("12345");
  await field(page, "api_hash").fill("0123456789abcdef0123456789abcdef");
  return { page, tenant };
}

async function enter(page: Page, label: string, text: string): Promise<void> {
  await field(page, label).fill(text);
  await page.keyboard.press("Enter");
}

test("a user signs in by QR code, ticks chats, adds a suggested channel and signs out", async ({ browser }) => {
  const { page, tenant } = await startSignIn(browser);
  const dialog = page.getByRole("dialog");
  await expectText(dialog).toContain("The terms forbid using Telegram's data to train or run AI");
  await expectAccessible(page);
  await button(page, "Continue").click();
  await page.getByRole("img", { name: "QR code" }).waitFor();
  await enter(page, "Two-step password", "the two-step password");

  const chats = dialog.getByRole("listitem");
  await expectText(chats).toContain("Mum Private chat");
  await field(page, "Folder").selectOption("Work");
  await button(page, "Topics of Studio forum").click();
  await page.getByRole("checkbox", { name: "Studio forum › Orders" }).check();
  await field(page, "Search chats").fill("CLUB");
  await expectText(chats).toBe("Closed club Group");
  await page.getByRole("checkbox", { name: "Closed club" }).check();
  await expectAccessible(page);
  await submit(page, "Save");
  await expectText(field(page, "Your Telegram account")).toContain("Vera Orlova @vera_reads Signed in 2 chats ticked");
  await expect.poll(() => tenant.titles("inbox")).toHaveLength(2);

  await page.reload();
  await expectText(page.locator("tbody tr").first()).toMatch(/^Closed club Account's chat .* Healthy .* 1 1 0 100% 100%$/);
  await expectText(field(page, "Suggested channels")).toContain("@go_jobs Would have brought 1 card");
  await expectAccessible(page);
  await button(page, "Add @go_jobs").click();
  await expectText(page.locator("tbody")).toContain("Channel · @go_jobs");
  await field(page, "Suggested channels").waitFor({ state: "detached" });

  await button(page, "Sign out").click();
  await submit(page, "Sign out");
  await expectText(page.locator("tbody")).not.toContain("Closed club");
});

test("on a phone, a wrong code can be corrected, and a sign-in that is closed is dropped", async ({ browser }) => {
  const { page, tenant } = await startSignIn(browser, phone);
  await field(page, "Sign in by").selectOption("Phone number and code");
  await enter(page, "Phone number", "+7 900 123-45-67");
  await enter(page, "Code", "11111");
  await expectText(page.getByRole("alert")).toBe("The code is wrong");
  await enter(page, "Code", "24680");
  await expectText(page.getByRole("dialog")).toContain("Your hint: the usual");
  await submit(page, "Cancel");
  await expect.poll(() => tenant.call("GET", "/api/telegram/accounts")).toMatchObject({ items: [] });
});
