import type { Page } from "playwright-core";

/** Opens the board with an empty cache, and sums its scripts as the server sent them. */
export async function firstScreenBytes(page: Page): Promise<number> {
  await page.goto("/");
  await page.getByRole("region", { name: "Inbox" }).waitFor();
  return page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith(".js"))
      .reduce((sum, script) => sum + script.encodedBodySize, 0),
  );
}
