import { expect, inject } from "vitest";
import { button, choose, expectAccessible, expectText, field, submit, test } from "../support/browser.ts";

test("a topic is created, given a filtered subscription, published to and deleted", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "orders" });
  await page.goto("/topics");
  await button(page, "New topic").click();
  await field(page, "Name").fill("events");
  await submit(page, "Create");

  await button(page, "Subscribe a queue").click();
  await field(page, "Queue").selectOption("orders");
  await field(page, "Raw delivery").click();
  await field(page, "Filter on the body").click();
  await field(page, "Filter policy").fill('{"kind": "order"}');
  await button(page, "Save").click();
  await expectText(page.getByRole("alert")).toContain('"kind" must be an object or an array');
  await field(page, "Filter policy").fill('{"kind": ["order"]}');
  await expectAccessible(page);
  await submit(page, "Save");

  for (const [body, told] of [
    ['{"kind": "refund"}', "No queue got it"],
    ['{"kind": "order"}', "Published to 1 queue"],
  ] as const) {
    await button(page, "Publish a message").click();
    await field(page, "Body").fill(body);
    await submit(page, "Publish");
    await expectText(page.locator("body")).toContain(told);
  }
  expect(await tenant.call("GET", "/api/queues/orders/messages")).toMatchObject({ items: [{ body: '{"kind": "order"}' }] });

  await choose(page, "Actions", "Delete");
  await submit(page, "Delete");
  await expectText(page.getByRole("main")).toContain("No topics yet");
});

test("a queue is paused, raises an alarm, is pushed, and shows all that in its history", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "jobs" });
  await page.goto("/queues/jobs?tab=delivery");
  await field(page, "Paused").click();
  await button(page, "Push to a URL").click();
  await field(page, "URL").fill(`${inject("outside")}/hook`);
  await submit(page, "Save");
  await expectText(page.getByRole("main")).toMatch(/paused.*whsec_/);
  await tenant.call("POST", "/api/queues/jobs/messages", { body: "{}" });

  await page.getByRole("link", { name: "History" }).click();
  await button(page, "Add an alarm").click();
  await field(page, "Fire above").fill("0");
  await field(page, "Send to").selectOption("Webhook");
  await field(page, "The webhook's address").fill(`${inject("outside")}/hook`);
  await submit(page, "Add");
  await expectText(page.getByRole("main")).toMatch(/Sent: 1 Received: 0 .*whsec_.*Firing/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Delivery" }).click();
  await field(page, "Paused").click();
  await expectText(page.getByRole("main")).toContain("Last success just now");
});
