import { expect, inject } from "vitest";
import { button, choose, expectAccessible, expectText, field, submit, test } from "../support/browser.ts";
import { botToken, llmKey } from "../support/outside.ts";
import { posts } from "../support/posts.ts";

test("a change shows its effect before it is saved, and then decides the post being tried", async ({ page, tenant }) => {
  await tenant.ingest(posts.go);
  await page.goto("/settings");
  const verdict = field(page, "Try a post").getByRole("status");
  await field(page, "The post's text").fill("Привет");
  await expectText(verdict).toContain("Refused · too short");
  await field(page, "The post's text").fill("Ищем Java-разработчика на Kafka и Spring, от 250к. Пишите @java_team");
  await expectText(verdict).toBe("Becomes a card · Inbox");
  await expectText(field(page, "Try a post")).toContain("from 250,000 ₽");

  await field(page, "Stop phrases").fill("kafka");
  await page.keyboard.press("Enter");
  await button(page, "Would have refused 1 card").click();
  await expectText(page.getByRole("dialog")).toContain("Go-разработчик");
  await submit(page, "Close");
  expect(await tenant.call("GET", "/api/settings")).toMatchObject({ stopPhrases: [] });

  await button(page, "Save").click();
  await expectText(verdict).toMatch(/^Refused · stop phrase .*kafka/);
  await expectAccessible(page);
});

test("changes on several tabs are saved together, and survive a refusal", async ({ page, tenant }) => {
  await page.goto("/settings");
  await field(page, "Kind of work").selectOption("order");
  await field(page, "Refuse résumés").click();
  await page.getByRole("link", { name: "Cards" }).click();
  await field(page, "Your currency").selectOption("EUR");
  await field(page, "Archive after, days").fill("0");
  await button(page, "Save").click();
  await expectText(page.getByRole("alert")).toMatch(/^Archive after, days: .*36500/);
  await expectText(page.getByRole("main")).toContain("4 unsaved changes");

  await field(page, "Archive after, days").fill("30");
  await button(page, "Save").click();
  await expectText(page.getByRole("main")).not.toContain("unsaved");
  const saved = await tenant.call("GET", "/api/settings");
  expect(saved).toMatchObject({ wantedType: "order", blockResumes: false, targetCurrency: "EUR", archiveAfterDays: 30 });
});

test("the model's status is shown, and the model can be reset", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/ml/learn", { items: [posts.go, posts.vue].map((text) => ({ text, label: "ham" })) });
  await page.goto("/settings?tab=models");
  await expectText(field(page, "The learning model")).toContain("Still learning Examples learned 2");
  await button(page, "Forget everything").click();
  await submit(page, "Forget everything");
  await expectText(field(page, "The learning model")).toContain("Examples learned 0");
});

test("an LLM is tested before it is saved, and then reads posts", async ({ page, tenant }) => {
  await page.goto("/settings?tab=models");
  const panel = field(page, "LLM connection");
  await field(page, "API address").fill(`${inject("outside")}/v1`);
  await field(page, "Model").fill("small");
  await field(page, "API key").fill("sk-wrong");
  await button(page, "Test").click();
  await expectText(panel.getByRole("status")).toContain("401");

  await field(page, "API key").fill(llmKey);
  await button(page, "Test").click();
  await expectText(panel.getByRole("status")).toMatch(/^It works.*A title from the model/);
  await expectText(panel).toContain("Not connected");
  await button(page, "Save").click(); // there is only one
  await expectText(panel).toMatch(/not tried yet.*A key is stored/);

  await tenant.ingest(posts.go);
  expect(await tenant.titles("inbox")).toEqual(["A title from the model"]);
  await expectText(panel).toContain("Connected");
  await page.reload();
  await expectText(field(page, "The learning model")).toContain("Decisions by the LLM 1 Read by the built-in parser 0");

  await field(page, "API address").fill(`${inject("outside").replace("127.0.0.1", "localhost")}/v1`);
  await button(page, "Save").click();
  await expectText(page.getByRole("alertdialog").or(page.getByRole("dialog"))).toContain("stored key is deleted");
  expect(await tenant.call("GET", "/api/llm")).toMatchObject({ hasKey: true });
  await submit(page, "Save anyway");
  await tenant.ingest(posts.vue);
  await expectText(panel).toMatch(/The last call failed.*an API key is needed/);
  await button(page, "Disconnect").click();
  await submit(page, "Disconnect");
  await expectText(panel).toContain("Not connected");
});

test("a webhook alert shows its secret once, and gets new cards", async ({ page, tenant }) => {
  const hook = `${inject("outside")}/hook`;
  await page.goto("/settings?tab=alerts");
  await button(page, "New alert").click();
  await field(page, "Send to").selectOption("webhook");
  await field(page, "The webhook's address").fill(hook);
  await submit(page, "Create");
  await expectText(page.getByRole("dialog")).toContain("whsec_");
  await submit(page, "Close");

  await tenant.ingest(posts.go);
  await expectText(field(page, "Alerts")).toContain("Inbox · At once · sent: 1");
  expect(await (await fetch(hook)).json()).toMatchObject([{ data: { card: { title: "Go-разработчик" } } }]);
  await choose(page, `Actions for ${hook}`, "Delete");
  await submit(page, "Delete");
  await expectText(field(page, "Alerts")).toContain("No alerts yet");
});

test("a Telegram alert is edited without giving its token again", async ({ page }) => {
  await page.goto("/settings?tab=alerts");
  await button(page, "New alert").click();
  await field(page, "The bot's token").fill(botToken);
  await field(page, "Chat").fill("42");
  await submit(page, "Create");

  await choose(page, "Actions for Telegram 42", "Edit");
  await field(page, "When").selectOption("digest");
  await field(page, "Quiet from").fill("22:00");
  await field(page, "Quiet until").fill("08:00");
  await submit(page, "Save");
  await expectText(field(page, "Alerts")).toContain("Daily at 09:00 · quiet 22:00–08:00");
  await button(page, "Send a test").click();
  await expectText(page.getByRole("status")).toBe("The test message was delivered");
});
