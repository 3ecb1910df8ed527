import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectText, field, test } from "../support/browser.ts";
import { manyPosts } from "../support/posts.ts";
import { firstScreenBytes } from "../support/weight.ts";

const cards = 10_000;

/** Scrolls the inbox by 30 px a frame until `until` settles, and reports the frames and the page's own work. */
async function scrollDuring(page: Page, name: string, until: () => Promise<unknown>): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" }); // CPU time, which other programs do not add to
  const metrics = async (): Promise<Record<string, number>> =>
    Object.fromEntries((await devtools.send("Performance.getMetrics")).metrics.map(({ name, value }) => [name, value]));

  const before = await metrics();
  const run = await page.evaluateHandle(() => {
    const state = { running: true, times: [] as number[], blank: 0 };
    const scroller = document.querySelector(".column .scroller") as HTMLElement;
    requestAnimationFrame(function frame(time) {
      state.times.push(time);
      const last = scroller.querySelector<HTMLElement>("li:last-child");
      if (!last || last.offsetTop + 2 * last.offsetHeight < scroller.scrollTop + scroller.clientHeight) state.blank++;
      scroller.scrollTop += 30;
      if (state.running) requestAnimationFrame(frame);
    });
    return state;
  });
  await until();
  const { times, blank } = await run.evaluate((state) => Object.assign(state, { running: false }));
  const after = await metrics();

  const gaps = times
    .slice(1)
    .map((time, i) => time - times[i])
    .sort((a, b) => a - b);
  const at = (share: number): string => gaps[Math.floor((gaps.length - 1) * share)].toFixed(1);
  const work = (1000 * (after.TaskDuration - before.TaskDuration)) / gaps.length;
  console.log(
    `${name}: ${gaps.length} frames in ${((times[gaps.length] - times[0]) / 1000).toFixed(1)} s, ` +
      `median ${at(0.5)} ms, p95 ${at(0.95)} ms, p99 ${at(0.99)} ms, longest ${at(1)} ms; ${work.toFixed(1)} ms of main-thread CPU a frame; ` +
      `${blank} frames with cards missing; ${await page.locator("*").count()} elements`,
  );
}

async function timed(name: string, work: () => Promise<unknown>): Promise<void> {
  const started = performance.now();
  await work();
  console.log(`${name}: ${Math.round(performance.now() - started)} ms`);
}

test("the first screen's JavaScript", async ({ page }) => {
  console.log(`${((await firstScreenBytes(page)) / 1000).toFixed(1)} KB gzipped`);
});

test("the board with 10,000 cards, and while as many are imported", async ({ page, tenant }) => {
  await tenant.call("PATCH", "/api/settings", { similarDedup: false });
  const importPosts = async (first: number): Promise<void> => {
    await tenant.call("POST", "/api/pipeline/import", manyPosts(cards, first));
    await tenant.drained(600_000);
  };
  await importPosts(0);
  expect(await tenant.call("GET", "/api/leads?col=inbox&limit=1")).toMatchObject({ total: cards });

  await timed("cold load to the first card", async () => {
    await page.goto("/board");
    await page.waitForFunction(() => document.querySelector("[aria-posinset]"));
  });
  await scrollDuring(page, "scrolling", () => page.waitForTimeout(10_000));
  await tenant.call("PATCH", "/api/settings", { profile: "Go-разработчик: PostgreSQL, Kafka" });
  await page.goto("/board?sort=fit");
  await page.waitForFunction(() => document.querySelector("[aria-posinset]"));
  await scrollDuring(page, "scrolling by fit", () => page.waitForTimeout(10_000));
  await page.goto("/board");
  await page.waitForFunction(() => document.querySelector("[aria-posinset]"));
  await scrollDuring(page, "scrolling during an import", () => importPosts(cards));
  await expectText(field(page, "Inbox").locator("header")).toBe("Inbox 20,000 20,000 new");
  await timed("a jump to the last of 20,000 cards", async () => {
    await page.evaluate(() => document.querySelector(".column .scroller")?.scrollTo({ top: 1e9 }));
    await page.waitForFunction(() => document.querySelector("[aria-posinset='20000']"));
  });
});
