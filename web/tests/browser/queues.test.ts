import { expect } from "vitest";
import { button, choose, expectAccessible, expectText, field, submit, test } from "../support/browser.ts";

test("a queue is created, sent to, browsed without a receive, edited, purged and deleted", async ({ page, tenant }) => {
  await page.goto("/queues");
  await expectText(page.getByRole("main")).toContain("No queues yet");
  await button(page, "New queue").click();
  await field(page, "Name").fill("bad name");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("alert")).toMatch(/name/i);
  expect(await field(page, "Name").inputValue()).toBe("bad name");
  await field(page, "Name").fill("orders");
  await submit(page, "Create");

  const body = "<b>Заказ</b> №1";
  await button(page, "Send a message").click();
  await field(page, "Body").fill(body);
  await button(page, "Add an attribute").click();
  await field(page, "Attribute name").fill("origin");
  await field(page, "Value").fill("console");
  await expectAccessible(page);
  await submit(page, "Send");
  await page.getByRole("button", { name: body }).click();
  await expectText(page.getByRole("article")).toMatch(/origin.* console/);
  await expectText(field(page, "Available")).toBe("Available 1");
  expect(await tenant.call("GET", "/api/queues/orders/messages")).toMatchObject({ items: [{ body, receiveCount: 0, state: "visible" }] });

  await choose(page, "Actions", "Edit");
  await field(page, "Visibility timeout, s").fill("120");
  await submit(page, "Save");
  expect(await tenant.call("GET", "/api/queues/orders")).toMatchObject({ attributes: { VisibilityTimeout: "120" } });

  await choose(page, "Actions", "Purge");
  await submit(page, "Purge");
  await expectText(field(page, "Available")).toBe("Available 0");
  await choose(page, "Actions", "Delete");
  await submit(page, "Delete");
  await expectText(page.getByRole("main")).toContain("No queues yet");
});

test("the list follows a queue's depth, and dead letters are redriven with progress", async ({ page, tenant }) => {
  const { arn } = await tenant.call("POST", "/api/queues", { name: "dead" });
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: arn, maxReceiveCount: 1 });
  await tenant.call("POST", "/api/queues", { name: "orders", attributes: { RedrivePolicy } });
  await page.goto("/queues");
  const row = page.getByRole("row").filter({ hasText: "dead letters" });
  await expectText(row).toBe("dead dead letters 0 0 0 —");
  for (const body of "abc") await tenant.call("POST", "/api/queues/dead/messages", { body });
  await expectText(row).toMatch(/^dead dead letters 3 0 0/);

  await row.getByRole("link").click();
  await button(page, "Redrive").click();
  await field(page, "Destination").selectOption("orders");
  await submit(page, "Redrive");
  await expectText(page.getByRole("region", { name: "Redrive dead letters" })).toContain("Completed Moved 3 of 3");
  expect(await tenant.call("GET", "/api/queues/orders")).toMatchObject({ visible: 3 });
});
