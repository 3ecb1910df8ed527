import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

/** The titles of `posts`. */
export const [go, vue, design] = ["Go-разработчик", "Vue-разработчик", "Нужен дизайнер логотипа"];

export const column = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true });
export const card = (page: Page, title: string): Locator =>
  page.getByRole("link").filter({ has: page.getByRole("heading", { name: title }) });
export const panelOf = (page: Page): Locator => page.getByRole("complementary", { name: "Card" });
export const toastsOf = (page: Page): Locator => page.locator(".toasts");
export const expectTitles = (page: Page, name: string): ReturnType<typeof expect.poll<string[]>> =>
  expect.poll(() => column(page, name).locator("h3").allInnerTexts());
