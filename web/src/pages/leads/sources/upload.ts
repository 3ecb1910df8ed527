import { reactive, shallowRef } from "vue";
import { useAction } from "@/api/action";
import { api, type Schemas, unwrap } from "@/api/client";
import { toast } from "@/ui/toast";
import { t } from "./messages";

// All of this is outside the page, so that an import goes on while the user watches the board.

/** The charset is that of the next import alone. With none, a file is UTF-8 or what its byte order mark says. */
export const options = reactive({ keepOld: false, charset: "" });

/** The files that are being imported, or were last, and what came of it. */
export const latest = shallowRef<{ files: File[]; name: string; size: number; charset: string; report?: Schemas["Imported"] }>();

const askBeforeLeaving = (event: Event): void => event.preventDefault();

// The browser streams either from the disk.
function bodyOf(files: File[]): File | FormData {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  return files.length === 1 && files[0] ? files[0] : form;
}

export const upload = useAction(async (chosen: File[], charset: string) => {
  const stem = (file: File): string => file.name.replace(/\.\w+$/, "");
  const files = [...chosen].sort((a, b) => stem(a).localeCompare(stem(b), "en", { numeric: true }));
  const name = (files[0]?.name ?? "") + (files.length > 1 ? ` +${files.length - 1}` : "");
  const started = { files, name, charset, size: files.reduce((sum, file) => sum + file.size, 0) };
  latest.value = started;
  options.charset = "";
  window.addEventListener("beforeunload", askBeforeLeaving);
  const call = api.POST("/api/pipeline/import", {
    params: { query: { keepOld: options.keepOld, charset: charset || undefined, name } },
    headers: files.length === 1 ? { "Content-Type": "application/octet-stream" } : {},
    body: "",
    bodySerializer: () => bodyOf(files),
  });
  const report = await unwrap(call).finally(() => window.removeEventListener("beforeunload", askBeforeLeaving));
  latest.value = { ...started, report };
  toast(t("imported", { name, n: report.queued }));
});
