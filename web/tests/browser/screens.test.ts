import { join } from "node:path";
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, inject } from "vitest";
import { desktop, expectAccessible, logIn, newPage, phone, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";
import { adminToken } from "../support/server.ts";

// These steps know no labels, so that they work in both languages.
const click = (selector: string) => (page: Page) => page.locator(selector).first().click();

const screens: [name: string, path: string, step?: (page: Page) => Promise<unknown>][] = [
  ["board", "/board"],
  [
    "card",
    "/board",
    async (page) => {
      const { items } = await (await page.request.get("/api/leads")).json();
      await page.goto(`/board?card=${items.find((card: { alsoIn: unknown[] }) => card.alsoIn.length).id}`);
      await page.locator("aside h2").first().waitFor();
    },
  ],
  [
    "rules",
    "/board",
    async (page) => {
      await click("header button:has(.lucide-plus)")(page);
      await page.locator(".words input").nth(2).fill("Go");
      await page.keyboard.press("Enter");
      await page.locator(".preview li").first().waitFor();
    },
  ],
  ["waiting", "/processing"],
  ["rejects", "/processing?tab=rejects"],
  ["sources", "/sources"],
  [
    "filters",
    "/settings",
    async (page) => {
      await page.locator("textarea").fill(posts.go);
      await page.locator("main [role=status]").waitFor();
      await page.locator("input[type=number]").first().fill("300");
      await page.locator("button.badge").first().waitFor();
    },
  ],
  ["card-settings", "/settings?tab=cards"],
  ["models", "/settings?tab=models"],
  ["alerts", "/settings?tab=alerts"],
  ["new-alert", "/settings?tab=alerts", click("main button:has(.lucide-plus)")],
  ["queues", "/queues"],
  ["new-queue", "/queues", click("header button:has(.lucide-plus)")],
  [
    "queue",
    "/queues",
    async (page) => {
      await click("tr:has(.badge.warn) a")(page);
      await click("article > button")(page);
    },
  ],
  [
    "queue-details",
    "/queues",
    async (page) => {
      await click("tbody a")(page);
      await click("a[href$=details]")(page);
    },
  ],
  [
    "queue-access",
    "/queues",
    async (page) => {
      await click("tbody a")(page);
      await click("a[href$=access]")(page);
    },
  ],
  [
    "queue-denied",
    "/queues",
    async (page) => {
      const Policy = JSON.stringify({ Statement: { Effect: "Deny", Principal: "*", Action: "sqs:*", Resource: "*" } });
      await page.request.post("/api/queues", { data: { name: "vault", region: "eu-west-1", attributes: { Policy } } });
      await page.goto("/queues/vault");
    },
  ],
  ["queue-policy", "/queues/vault", click("main button:has(.lucide-pencil)")],
  ["queue-regions", "/queues"],
  [
    "topics",
    "/topics",
    async (page) => {
      const { arn } = await (await page.request.post("/api/queues", { data: { name: "shipping" } })).json();
      const attributes = { RawMessageDelivery: "true", FilterPolicy: '{"kind": ["order"]}' };
      await page.request.post("/api/topics", { data: { name: "events" } });
      await page.request.post("/api/topics/events/subscriptions", { data: { queueArn: arn, attributes }, failOnStatusCode: true });
      await page.reload();
    },
  ],
  ["topic", "/topics/events"],
  ["queue-history", "/queues/shipping?tab=history"],
  ["queue-delivery", "/queues/shipping?tab=delivery"],
  [
    "schemas",
    "/schemas",
    async (page) => {
      const schema = JSON.stringify({ type: "record", name: "Order", fields: [{ name: "email", type: ["null", "string"], pii: true }] });
      await page.request.post("/api/registry/subjects/shop.orders/versions", { data: { schema }, failOnStatusCode: true });
      await page.reload();
    },
  ],
  ["subject", "/schemas/shop.orders"],
  ["audit", "/audit", click("summary")],
  ["profile", "/account"],
  ["users", "/account?tab=users"],
  [
    "keys",
    "/account?tab=keys",
    async (page) => {
      const scope = { queues: ["invoices", "billing-*"], actions: ["send", "receive"] };
      await page.request.post("/api/keys", {
        data: { name: "billing-worker", scope, expiresAt: Date.now() + 1e9 },
        failOnStatusCode: true,
      });
      await page.reload();
    },
  ],
  ["new-key", "/account?tab=keys", click("main button:has(.lucide-plus)")],
  ["usage", "/account?tab=usage"],
  [
    "operator",
    "/operator",
    async (page) => {
      await page.locator("input[type=password]").fill(adminToken);
      await page.keyboard.press("Enter");
      await page.locator("table").waitFor();
    },
  ],
];

// The first two have each width, theme and language once, which is enough for axe.
const looks: [string, BrowserContextOptions][] = [
  ["desktop-light", { ...desktop, colorScheme: "light" }],
  ["phone-dark", { ...phone, colorScheme: "dark", locale: "ru" }],
  ["desktop-dark", { ...desktop, colorScheme: "dark", locale: "ru" }],
  ["phone-light", { ...phone, colorScheme: "light" }],
];
const folder = process.env.SCREENSHOTS;

async function loaded(page: Page): Promise<void> {
  await page.locator("h1").waitFor();
  await page.waitForFunction(() => !document.querySelector(".skeleton") && document.fonts.status === "loaded");
}

/** The scrolling parts that are wider than they look. Only the board's columns and its tabs may be. */
function overflowing(): string[] {
  return [...document.querySelectorAll("html, .scroller, .panel, .dialog, aside .body, header, nav")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => `${element.tagName}.${element.className}`);
}

test.for(looks.slice(0, folder ? 4 : 2))(
  "every screen of the demo fits and is accessible: %s",
  { timeout: 600_000 },
  async ([look, options], { browser, url }) => {
    const page = await newPage(browser, url, options);
    async function check(name: string): Promise<void> {
      await loaded(page);
      if (folder) await page.screenshot({ path: join(folder, `${look}-${name}.png`) });
      expect.soft(await page.evaluate(overflowing), `too wide on ${name}`).toEqual([]);
      await expectAccessible(page, name);
    }

    await page.goto("/");
    await check("login");
    await logIn(page, { login: "demo", password: inject("demoPassword") });
    for (const [name, path, step] of screens) {
      await page.goto(path);
      await loaded(page);
      await step?.(page);
      await check(name);
    }
  },
);
