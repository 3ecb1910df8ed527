import { button, expectText, field, logIn, newPage, test } from "../support/browser.ts";

test("the log says who did what, by kind and by page, to admins only", async ({ page, browser, url, tenant }) => {
  for (let i = 0; i < 50; i++) await tenant.call("POST", "/api/queues", { name: `queue-${i}` });
  await page.request.put("/api/registry/config/orders", { data: { compatibility: "FULL" }, failOnStatusCode: true });

  await page.goto("/audit");
  const newest = page.locator("details").first();
  await expectText(newest).toContain(`Compatibility changed orders ${tenant.login}`);
  await newest.locator("summary").click();
  await expectText(newest).toMatch(/"compatibility": "FULL".* Hash [0-9a-f]{64}/);
  await button(page, "Next page").click();
  await expectText(newest).toContain("Queue created queue-0");
  await field(page, "Kind of act").selectOption("Schemas");
  await expectText(page.locator("main")).toContain("1–1 of 1");

  const clerk = { login: `${tenant.login}-clerk`, password: tenant.password, roles: [] };
  await tenant.call("POST", "/api/users", clerk);
  const other = await logIn(await newPage(browser, url, { locale: "ru" }), clerk);
  await other.goto("/audit");
  await expectText(other.locator("main")).toContain("Журнал аудита Нужна роль admin");
});
