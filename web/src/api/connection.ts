import { ref } from "vue";
import { refresh } from "./queries";

const retryMs = 1500;
const probeTimeoutMs = 5000;

export const connected = ref(true);

let checking: Promise<void> | undefined;

/** Asks whether the server is there. If it is not, keeps asking, and reloads all data on its return. */
export function checkConnection(): Promise<void> {
  checking ??= awaitServer().finally(() => (checking = undefined));
  return checking;
}

async function awaitServer(): Promise<void> {
  while (!(await isReady())) {
    connected.value = false;
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
  if (!connected.value) {
    connected.value = true;
    void refresh();
  }
}

function isReady(): Promise<boolean> {
  return fetch("/ready", { signal: AbortSignal.timeout(probeTimeoutMs) }).then(
    // With a full disk the server is there, and this app is how one makes room.
    async (response) => response.ok || (await response.text().catch(() => "")).includes("disk full"),
    () => false,
  );
}
