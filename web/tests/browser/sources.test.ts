import { request } from "node:http";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, choose, expectAccessible, expectText, field, submit, test } from "../support/browser.ts";
import { botToken } from "../support/outside.ts";
import { posts } from "../support/posts.ts";

function telegramExport(date: Date): string {
  const messages = [posts.go, posts.vue].map((text, i) => ({
    id: i + 1,
    type: "message",
    date_unixtime: String(Math.floor(+date / 1000)),
    text,
  }));
  return JSON.stringify({ name: "Jobs", type: "public_channel", id: 1001, messages });
}

function chooseFile(page: Page, name: string, content: string | Buffer): Promise<void> {
  return field(page, "Drop a file here, or choose one").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

test("pasted links become sources that show their health and yield; a bad one stays in the box", async ({ page, tenant }) => {
  await page.goto("/sources");
  await expectText(page.getByRole("main")).toContain("No sources yet");
  await field(page, "Links, one a line").fill("https://t.me/go_jobs\n@no_such_channel");
  await button(page, "Add").click();

  await expectText(page.getByRole("alert")).toContain("@no_such_channel has no public page");
  expect(await field(page, "Links, one a line").inputValue()).toBe("@no_such_channel");
  const row = page.locator("tbody tr");
  await expectText(row).toMatch(/^Go Jobs Channel · @go_jobs Healthy just now 3 2 0 (—|100%) 67%$/);
  await expectAccessible(page);

  await choose(page, "Actions for Go Jobs", "Read older posts");
  await field(page, "Days back from today").fill("90");
  const backfill = page.waitForResponse(/backfill$/);
  await submit(page, "Read");
  expect(await (await backfill).json()).toMatchObject({ catchingUp: true });

  await choose(page, "Actions for Go Jobs", "Edit");
  await field(page, "Name").fill("Golang");
  await field(page, "Read every").selectOption("3600");
  await submit(page, "Save");
  await choose(page, "Actions for Golang", "Pause");
  await expectText(row).toContain("Paused");
  expect(await tenant.call("GET", "/api/sources")).toMatchObject({ items: [{ name: "Golang", intervalSeconds: 3600, enabled: false }] });

  await choose(page, "Actions for Golang", "Delete");
  await submit(page, "Delete");
  await expectText(page.getByRole("main")).toContain("No sources yet");
});

test("a bot is connected by its token", async ({ page }) => {
  await page.goto("/sources");
  await button(page, "Connect a bot").click();
  await field(page, "The bot's token").fill(botToken.replace("AAH", "BBH"));
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("alert")).toMatch(/token/i);
  await field(page, "The bot's token").fill(botToken);
  await submit(page, "Add");
  await expectText(page.locator("tbody tr")).toContain("Bot · @job_reader_bot");
});

test("a dropped export is imported", async ({ page, tenant }) => {
  await page.goto("/sources");
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "result.json"));
    return transfer;
  }, telegramExport(new Date()));
  await page.getByText("Drop a file here").dispatchEvent("drop", { dataTransfer });

  await expectText(field(page, "Imports")).toContain("result.json Done just now Read 2 · queued 2 · skipped 0 · cards 2");
  expect(await tenant.titles("inbox")).toHaveLength(2);
});

test("an import's progress is shown while the file is still arriving", async ({ page, tenant }) => {
  const file = Buffer.from(`${'{"text":"Привет"}'.padEnd(1000)}\n`.repeat(3000));
  const headers = { Authorization: tenant.authorization, "Content-Length": file.length };
  const upload = request(`${tenant.url}/api/pipeline/import?name=halves.jsonl`, { method: "POST", headers }, (answer) => answer.resume());
  upload.write(file.subarray(0, file.length / 2));
  await page.goto("/sources");
  const bar = page.getByRole("progressbar", { name: "halves.jsonl" });
  await expect.poll(() => bar.evaluate((progress: HTMLProgressElement) => progress.position)).toBeGreaterThan(0.1);
  expect(await bar.evaluate((progress: HTMLProgressElement) => progress.position)).toBeLessThan(0.6);
  upload.end(file.subarray(file.length / 2));
  await expectText(field(page, "Imports")).toContain("Done just now Read 3,000");
});

test("an old export can be taken on a second try, and a broken one is explained", async ({ page, tenant }) => {
  await page.goto("/sources");
  await chooseFile(page, "old.json", telegramExport(new Date("2020-01-01")));
  await expectText(field(page, "Import a file")).toContain("2 posts are past the archive age");
  await button(page, "Import again, keeping them").click();
  await expect.poll(() => tenant.call("GET", "/api/leads")).toMatchObject({ total: 2 });

  await chooseFile(page, "broken.json", '{"messages": [{"id": 1, "text": ');
  await expectText(page.getByRole("alert")).toMatch(/byte|line/);
  await expectText(field(page, "Imports")).toContain("broken.json Failed");
});

test("an encoding is asked for, and serves one import; an import can be undone", async ({ page, tenant }) => {
  const csv = (text: string): string => `text\n"${text}"`;
  const windows1251 = [...csv("Нужен электрик на склад, пишите @depot_one")]
    .map((c) => c.charCodeAt(0))
    .map((n) => (n > 127 ? n - 0x350 : n));
  await page.goto("/sources");
  await chooseFile(page, "excel.csv", Buffer.from(windows1251));
  await expectText(page.getByRole("alert")).toContain("excel.csv is not UTF-8");
  await field(page, "Encoding").selectOption("windows-1251");
  await button(page, "Import as WINDOWS-1251").click();
  await expect.poll(() => tenant.titles("inbox")).toEqual([expect.stringContaining("лектрик")]);

  await field(page, "Drop a file here, or choose one").setInputFiles([
    { name: "wide.csv", mimeType: "text/csv", buffer: Buffer.from(`\ufeff${csv(posts.go)}`, "utf16le") },
    { name: "plain.csv", mimeType: "text/csv", buffer: Buffer.from(csv(posts.vue)) },
  ]);
  await expectText(field(page, "Imports")).toContain("plain.csv +1 Done just now Read 2 · queued 2 · skipped 0 · cards 2");
  expect((await tenant.titles("inbox")).filter((title) => title.includes("разработчик"))).toHaveLength(2);

  await button(page, "Undo the import of plain.csv +1").click();
  await submit(page, "Undo the import");
  await expectText(field(page, "Imports")).toContain("plain.csv +1 Undone");
  expect(await tenant.titles("inbox")).toHaveLength(1);
  await expectAccessible(page);
});
