import { expect } from "vitest";
import { button, choose, expectAccessible, expectText, field, submit, test } from "../support/browser.ts";
import { posts } from "../support/posts.ts";

test("what exists is not created, and a FIFO duplicate is not called sent", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "a.fifo", attributes: { FifoQueue: "true" } });
  await tenant.call("POST", "/api/queues/a.fifo/messages", { body: "x", groupId: "g", deduplicationId: "1" });
  await tenant.call("POST", "/api/topics", { name: "a.fifo", attributes: { FifoTopic: "true" } });
  for (const kind of ["queue", "topic"]) {
    await page.goto(`/${kind}s`);
    await button(page, `New ${kind}`).click();
    await field(page, "Name").fill("a.fifo");
    await button(page, "Create").click();
    await expectText(page.getByRole("alert")).toBe("This name is taken already.");
  }

  await page.goto("/queues/a.fifo");
  await button(page, "Send a message").click();
  await field(page, "Body").fill("y");
  await field(page, "Group ID").fill("g");
  for (const [id, told] of [
    ["1", /^Not sent/],
    ["один", /^(?!.*MessageDeduplicationId).*Deduplication ID/],
  ] as const) {
    await field(page, "Deduplication ID").fill(id);
    await button(page, "Send").click();
    await expectText(page.getByRole("alert")).toMatch(told);
  }
});

test("a schema is bound only if it exists, and a rollback that changes nothing says so", async ({ page, tenant }) => {
  for (const name of ["a", "b"]) await tenant.call("POST", "/api/queues", { name });
  for (const schema of ['"int"', '"long"']) await tenant.call("POST", "/api/registry/subjects/sums/versions", { schema });
  await page.goto("/queues/a?tab=details");
  await field(page, "Key").fill("sluice:schema=sum");
  await button(page, "Add").click();
  await expectText(page.getByRole("alert")).toContain("There is no subject “sum”");
  await field(page, "Value").fill("sums");
  await button(page, "Add").click();
  await button(page, "Remove sluice:schema").click();
  await button(page, "Undo").click();
  await expect.poll(() => tenant.call("GET", "/api/queues/a")).toMatchObject({ tags: { "sluice:schema": "sums" } });

  await page.goto("/schemas/sums?version=1");
  await button(page, "Bind a queue").click();
  await field(page, "Queue").selectOption("b (us-east-1)");
  await submit(page, "Bind");
  await button(page, "New version").click();
  await button(page, "Register").click();
  await expectText(page.getByRole("alert")).toContain("this is version 1, and version 2 stays in force");
  await submit(page, "Cancel");

  await choose(page, "Actions", "Delete the subject");
  await expectText(page.getByRole("dialog")).toContain("They are: a, b.");
  await tenant.call("POST", "/api/registry/subjects/sums/versions", { schema: '"double"' });
  await submit(page, "Delete");
  await expectText(page.getByRole("status")).toContain("Nothing was done");
  await tenant.call("DELETE", "/api/registry/subjects/sums");
  await page.goto("/queues/b");
  await expectText(page.getByRole("main")).toContain("This queue refuses every message");
});

test("a shorter retention asks before it drops messages", async ({ page, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "orders" });
  // No retention is under a minute, so the queue's age is the one thing made up.
  await page.route("**/api/queues/orders", async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), oldestAge: 7_200_000 } }),
  );
  await page.goto("/queues/orders");
  await choose(page, "Actions", "Edit");
  await field(page, "Retention, s").fill("3600");
  await button(page, "Save").click();
  await expectAccessible(page);
  expect(await tenant.call("GET", "/api/queues/orders")).toMatchObject({ attributes: { MessageRetentionPeriod: "345600" } });
  await page.getByRole("checkbox", { name: /^Delete those that are in the queue now/ }).check();
  await submit(page, "Save");
  expect(await tenant.call("GET", "/api/queues/orders")).toMatchObject({ attributes: { MessageRetentionPeriod: "3600" } });
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a shorter archive age says what it will archive", async ({ page, tenant }) => {
  await tenant.ingest({ text: posts.go, msgAt: Date.now() - 5 * 86_400_000 }, posts.vue);
  await page.goto("/settings?tab=cards");
  await field(page, "Archive after, days").fill("3");
  await button(page, "Save").click();
  await expectText(page.getByRole("dialog")).toContain("1 card in the inbox will be archived.");
  await submit(page, "Save anyway");
  await tenant.call("POST", "/api/admin/tick");
  expect(await tenant.titles("archive")).toEqual(["Go-разработчик"]);
});

test("a redrive that cannot work is not offered, and one that failed shows the way on", async ({ page, tenant }) => {
  const { arn } = await tenant.call("POST", "/api/queues", { name: "dead" });
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: arn, maxReceiveCount: 1 });
  await tenant.call("POST", "/api/queues", { name: "orders", attributes: { RedrivePolicy } });
  await tenant.call("POST", "/api/queues/dead/messages", { body: "sent straight here" });
  await tenant.call("POST", "/api/queues/dead/redrives", {});
  await page.goto("/queues/dead");
  await expectText(page.getByRole("main")).toContain("it has no queue to go back to");
  await button(page, "Choose a destination").click();
  await expectText(page.getByRole("dialog")).toContain("Some messages cannot go back");
  expect(await button(page.getByRole("dialog"), "Redrive").isDisabled()).toBe(true);
  await field(page, "Destination").selectOption("orders");
  await submit(page, "Redrive");
  await expectText(page.getByRole("main")).toContain("Completed Moved 1 of 1");
});
