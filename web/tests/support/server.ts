import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export const adminToken = "the-operators-token-for-tests";

/** A folder that PostgreSQL can enter, though under root it runs as another user. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "sluice-web-"));
  chmodSync(folder, 0o755);
  return folder;
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** The built binary with its embedded PostgreSQL. It keeps its address and its data from one start to the next. */
export class Server {
  url = "";
  log = "";
  private process?: ChildProcess;
  private readonly folder = scratchFolder();
  readonly dataFolder = join(this.folder, "data");

  /** `outside` is the address that stands in for Telegram. */
  constructor(
    private readonly binary: string,
    private readonly outside: string,
    private readonly settings: Record<string, string> = {},
  ) {}

  async start(): Promise<void> {
    this.url ||= `http://127.0.0.1:${await freePort()}`;
    const env = {
      // A developer's own database and settings must not leak in.
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(PATH|HOME|CONDA_PREFIX|SLUICE_POSTGRES_BIN)$/.test(name))),
      SLUICE_ADDR: new URL(this.url).host,
      SLUICE_DATA_DIR: this.dataFolder,
      SLUICE_ADMIN_TOKEN: adminToken,
      SLUICE_PUMP_INTERVAL: "250ms",
      SLUICE_RATES_URL: "",
      SLUICE_TELEGRAM_WEB_URL: this.outside,
      SLUICE_TELEGRAM_API_URL: this.outside,
      SLUICE_TELEGRAM_DCS: `2=${new URL(this.outside).host}`,
      SLUICE_OUTBOUND_ALLOW: "127.0.0.1/32",
      ...this.settings,
    };
    const child = (this.process = spawn(this.binary, ["serve"], { cwd: this.folder, env }));
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (this.log += chunk));

    const answers = (): Promise<boolean> =>
      fetch(`${this.url}/ready`).then(
        ({ ok }) => ok,
        () => false,
      );
    while (!(await answers())) {
      if (child.exitCode !== null) throw new Error(`Sluice did not start:\n${this.log}`);
      await setTimeout(100);
    }
  }

  async stop(): Promise<void> {
    if (this.process?.kill("SIGTERM")) await once(this.process, "exit");
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }
}
