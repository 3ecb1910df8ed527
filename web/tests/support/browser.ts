import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { test as base, expect, inject, onTestFinished } from "vitest";
import { Tenant } from "./tenant.ts";

export const desktop: BrowserContextOptions = { viewport: { width: 1440, height: 900 } };
export const phone: BrowserContextOptions = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = [process.env.CHROMIUM ?? "chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => resolve(folder, name)))
    .concat("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
    .find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH. Install it, or name it in CHROMIUM.");
  return found;
}

/** Opens a page that fails its test on an uncaught error, a breach of the CSP, or a request to another origin. */
export async function newPage(browser: Browser, url: string, options: BrowserContextOptions = desktop): Promise<Page> {
  const context = await browser.newContext({ baseURL: url, locale: "en-GB", timezoneId: "UTC", reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(30_000);
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(String(error.stack)));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(`requested ${request.url()}`));
  page.on("console", (message) => {
    // The browser logs every refusal by the API, which the page goes on to show in words.
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) problems.push(message.text());
  });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") console.log(`${page.url()} showed:\n${await page.locator("body").ariaSnapshot()}`);
    await context.close();
    expect(problems).toEqual([]);
  });
  return page;
}

export async function logIn(page: Page, { login, password }: { login: string; password: string }): Promise<Page> {
  await page.request.post("/api/auth/login", { data: { login, password }, failOnStatusCode: true });
  return page;
}

/** `page` is logged in to `tenant`, which is new for each test. */
export const test = base.extend<{ browser: Browser; url: string; tenant: Tenant; page: Page }>({
  browser: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  url: inject("url"),
  tenant: async ({ url }, use) => use(await Tenant.create(url)),
  page: async ({ browser, url, tenant }, use) => use(await logIn(await newPage(browser, url), tenant)),
});

export async function expectAccessible(page: Page, name = page.url()): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }));
  const found = violations.flatMap(({ id, impact, nodes }) => nodes.map((node) => `${impact} ${id}: ${node.html} ${node.failureSummary}`));
  expect.soft(found, `axe on ${name}`).toEqual([]);
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function field(within: Page | Locator, label: string): Locator {
  return within.getByLabel(label, { exact: true });
}

/** Opens the menu of the button with this name, and picks an item. */
export async function choose(page: Page, menu: string, item: string): Promise<void> {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Presses a button of the open dialog, and waits for the dialog to close. */
export async function submit(page: Page, name: string): Promise<void> {
  const pressed = button(page.getByRole("dialog"), name);
  await pressed.click();
  await pressed.waitFor({ state: "detached" });
}

/** Polls the text of what the locator finds, with its white space folded. */
export function expectText(locator: Locator): ReturnType<typeof expect.poll<string>> {
  return expect.poll(async () => (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ").trim());
}
