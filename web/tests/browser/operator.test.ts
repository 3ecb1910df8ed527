import { readFile } from "node:fs/promises";
import { expect } from "vitest";
import { button, choose, expectAccessible, expectText, field, newPage, phone, submit, test } from "../support/browser.ts";
import { adminToken } from "../support/server.ts";

test("the operator limits, suspends, exports and imports a tenant", async ({ page: member, browser, url, tenant }) => {
  await tenant.call("POST", "/api/queues", { name: "jobs", attributes: { SqsManagedSseEnabled: "false" } });
  const send = (): Promise<unknown> => tenant.call("POST", "/api/queues/jobs/messages", { body: "x".repeat(2000) });
  await send();

  const page = await newPage(browser, url);
  await page.goto(`/operator?q=${tenant.login}`);
  await field(page, "Admin token").fill(adminToken);
  await button(page, "Unlock").click();
  const [row, menu] = [page.locator("tbody tr"), `Actions for ${tenant.login}`];
  await expectText(row).toContain("2 kB");

  await choose(page, menu, "Limits");
  await field(page, "Storage, MB").fill("0.001");
  await field(page, "Requests a second").fill("900");
  await submit(page, "Save");
  await expectText(row).toMatch(/2 kB of 1 kB Full [\d.]+ of 900/);
  await expect(send()).rejects.toThrow("OverLimit");

  await choose(page, menu, "Suspend");
  await submit(page, "Suspend");
  await expectText(row).toContain("Suspended");
  await expectAccessible(page);
  await member.goto("/queues");
  await field(member, "Login").fill(tenant.login);
  await field(member, "Password").fill(tenant.password);
  await field(member, "Password").press("Enter");
  await expectText(member.getByRole("alert")).toContain("This tenant is suspended");

  const saving = page.waitForEvent("download");
  await choose(page, menu, "Export");
  const exported = await readFile(await (await saving).path());
  await choose(page, menu, "Resume");
  await expect.poll(() => tenant.call("GET", "/api/auth/me").catch(String)).toMatchObject({ tenantName: tenant.login });

  const upload = async (buffer: Buffer): Promise<void> => {
    await field(page, "Export file").setInputFiles({ name: "export.json", mimeType: "application/json", buffer });
    await button(page, "Import").click();
  };
  await button(page, `Delete ${tenant.login}`).click();
  await field(page, `Type ${tenant.login} to confirm`).fill(tenant.login);
  await submit(page, "Delete");
  await expectText(page.getByRole("main")).toContain("Nothing found");
  await button(page, "Import a tenant").click();
  await upload(exported.subarray(0, -50));
  await expectText(page.getByRole("alert")).toContain("Nothing was imported. The file is cut short.");
  await upload(exported);
  await expectText(page.getByRole("dialog")).toMatch(/is ready.*AWS_ACCESS_KEY_ID.*Passwords are not exported/);
  await submit(page, "Close");
  await expectText(row).toContain("2 kB of 1 kB");
});

test("the operator's screen speaks Russian, and fits a phone", async ({ browser, url, tenant }) => {
  const page = await newPage(browser, url, { ...phone, locale: "ru" });
  await page.goto(`/operator?q=${tenant.login}`);
  await field(page, "Токен администратора").fill(adminToken);
  await button(page, "Открыть").click();
  await choose(page, `Действия: ${tenant.login}`, "Лимиты");
  await field(page, "Хранилище, МБ").fill("5");
  await field(page, "Запросов в секунду").fill("1500");
  await submit(page, "Сохранить");
  await expectText(page.getByRole("main")).toMatch(/Хранилище Запросов в секунду.*из 5 МБ/);
  await choose(page, `Действия: ${tenant.login}`, "Приостановить");
  await submit(page, "Приостановить");
  await expectText(page.getByRole("main")).toContain("Приостановлена");
  const excess = (selector: string): Promise<number> => page.locator(selector).evaluate((box) => box.scrollWidth - box.clientWidth);
  expect(await excess("main .panel")).toBe(0);
  await button(page, "Импорт организации").click();
  expect(await excess(".dialog")).toBe(0);
});
