import { expect } from "vitest";
import { panelOf } from "../support/board.ts";
import { button, expectAccessible, expectText, field, submit, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";

const surveyor = (pay: string): string =>
  `Вакансия: Инженер-геодезист\nКомпания: Меридиан\nЛокация: Пермь\nФормат: гибрид\nСъёмка участков, вынос осей и исполнительные схемы для стройки.\nОплата: ${pay} ₽ в час\nОткликнуться: https://meridian.example/jobs/41\nКонтакты: @meridian_hr`;

test("an open card shows its facts, and follows its post's edits", async ({ page, tenant }) => {
  const message = { dialogId: "maps", msgId: 41 };
  await tenant.ingest(posts.go, { ...message, text: surveyor("900") });
  await page.goto("/board");
  await page.getByRole("heading", { name: "Инженер-геодезист" }).click();
  const panel = panelOf(page);
  await expectText(panel).toMatch(/Vacancy Hybrid Инженер-геодезист 900 ₽\/hour .*Company Меридиан Location Пермь/);
  expect(await panel.getByRole("link", { name: "meridian.example/jobs/41" }).getAttribute("href")).toBe("https://meridian.example/jobs/41");

  await tenant.ingest({ ...message, text: surveyor("1100") });
  await expectText(panel).toMatch(/1,100 ₽\/hour .*Earlier 900 ₽\/hour Until /);
  await tenant.ingest({ ...message, text: `Вакансия закрыта\n\n${surveyor("1100")}` });
  await expectText(panel).toMatch(/Closed Vacancy .*Earlier Still open Until .* 900 ₽\/hour Until /);
  await expectText(page.getByRole("region", { name: "Inbox", exact: true })).toContain("Closed");
  await expectAccessible(page);
});

test("the original of a long post is shown to its end", async ({ page, tenant }) => {
  await tenant.ingest(`${posts.vue}\n${"Рассказываем о команде и о продукте подробнее.\n".repeat(150)}Кодовое слово — маяк.`);
  await page.goto("/board");
  await page.getByRole("heading", { name: "Vue-разработчик" }).click();
  await panelOf(page).getByText("Original post").click();
  await expectText(panelOf(page).locator("details")).toMatch(/Кодовое слово — маяк\.$/);
});

test("a board's rules take a place, a format, a channel and pay by the hour", async ({ page, tenant }) => {
  await tenant.ingest(surveyor("900"), posts.go);
  await page.goto("/board");
  await button(page, "New board").click();
  await field(page, "Name").fill("Urals");
  for (const [label, word] of Object.entries({ Location: "Пермь", Channel: "Jobs" })) {
    await field(page, label).fill(word);
    await page.keyboard.press("Enter");
  }
  await field(page, "Hybrid").check();
  await field(page, "Least pay, RUB").fill("1000");
  await expectText(field(page, "Preview")).toMatch(/^1 card matches Инженер-геодезист Hybrid, Пермь/);
  await field(page, "Period").selectOption("hour");
  await expectText(field(page, "Preview")).toBe("0 cards match");
  await field(page, "Also cards that state no pay").click();
  await expectAccessible(page);
  await submit(page, "Create");

  const rules = {
    locations: ["Пермь"],
    channels: ["Jobs"],
    workFormats: ["hybrid"],
    minBudget: 1000,
    minBudgetPeriod: "hour",
    keepUnstatedPay: true,
  };
  expect(await tenant.call("GET", "/api/boards")).toMatchObject({ items: [{ rules }] });
});

test("each job of a digest gets its own verdict, by the settings being typed", async ({ page, tenant }) => {
  await page.goto("/settings");
  await field(page, "The post's text").fill(
    "Вакансии недели\n\n1. Go-разработчик в «Северный склад»\nУдалённо, от 300 000 ₽\nhttps://sklad.example/go\n\n2. Тестировщик в «Меридиан»\nОфис, 80 000 ₽\nhttps://meridian.example/qa",
  );
  const verdicts = field(page, "Try a post").getByRole("status");
  await expectText(verdicts).toBe("Becomes a card · Inbox Becomes a card · Inbox");
  await field(page, "Least pay a month").fill("100000");
  await expectText(verdicts).toMatch(/^Becomes a card · Inbox Refused · /);
  await field(page, "Blocked authors").fill("@bench_sales");
  await page.keyboard.press("Enter");
  await field(page, "Offers of work only").click();
  await button(page, "Save").click();
  const saved = (): ReturnType<typeof expect.poll> => expect.poll(() => tenant.call("GET", "/api/settings"));
  await saved().toMatchObject({ minBudget: 100_000, blockedAuthors: ["@bench_sales"], offersOnly: false });

  await expectText(page.getByRole("main")).not.toContain("unsaved");
  await field(page, "Least pay a month").fill("");
  await button(page, "Save").click();
  await saved().toMatchObject({ minBudget: null });
});

test("a model that would lose cards flags one, and says why", async ({ page, tenant }) => {
  const chatPost = (opening: string, n: number): string =>
    `${opening} Java Senior, Spring и Kafka, ставка ${20 + n}00 руб/час без НДС, локация РФ, загрузка фултайм, старт сразу`;
  await tenant.call("PATCH", "/api/settings", { similarDedup: false, offersOnly: false });
  await tenant.ingest(chatPost("В банк:", 0));
  const items = Array.from({ length: 10 }, (_, n) => [
    { text: chatPost("Свободен", n), label: "spam" },
    { text: `${posts.design} ${n}`, label: "ham" },
  ]).flat();
  await tenant.call("POST", "/api/ml/learn", { items });
  await tenant.ingest(chatPost("Свободен", 11));

  await page.goto("/board");
  await page.getByRole("link").filter({ hasText: "Spam?" }).click();
  await expectText(panelOf(page)).toMatch(/chance of spam at \d\d%.* Telling words: /);
  await expectAccessible(page);
  await page.goto("/settings?tab=models");
  await expectText(field(page, "The learning model")).toMatch(/Spam Only flags .* takes 1 of your 11 recent cards/);
});
