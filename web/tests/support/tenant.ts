import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { adminToken } from "./server.ts";

/** A new tenant, and the API as its scripts would call it. */
export class Tenant {
  readonly login = `user-${randomUUID().slice(0, 8)}`;
  readonly password = "a long enough password";
  authorization = `Bearer ${adminToken}`;

  private constructor(readonly url: string) {}

  static async create(url: string): Promise<Tenant> {
    const tenant = new Tenant(url);
    const { login, password } = tenant;
    const key = await tenant.call<Record<string, string>>("POST", "/admin/tenants", { name: login, login, password });
    tenant.authorization = `Basic ${btoa(`${key.access_key}:${key.secret_key}`)}`;
    return tenant;
  }

  /** A string is sent as it is, and anything else as JSON. */
  async call<T = Record<string, unknown>>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await fetch(this.url + path, {
      method,
      headers: { Authorization: this.authorization, "Content-Type": "application/json" },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return JSON.parse(text || "{}") as T;
  }

  /** Sends posts through the pipeline, the last being the newest, and waits for their verdicts. */
  async ingest(...posts: (string | object)[]): Promise<void> {
    for (const post of posts) {
      await this.call("POST", "/api/pipeline/ingest", { channelName: "Jobs", ...(typeof post === "string" ? { text: post } : post) });
    }
    await this.drained();
  }

  async drained(timeout = 60_000): Promise<void> {
    await expect.poll(() => this.call("GET", "/api/pipeline/stats"), { timeout, interval: 100 }).toMatchObject({ queue: { total: 0 } });
  }

  /** The titles in a column, newest first. */
  async titles(col: string): Promise<string[]> {
    const { items } = await this.call<{ items: { title: string }[] }>("GET", `/api/leads?col=${col}`);
    return items.map(({ title }) => title);
  }
}
