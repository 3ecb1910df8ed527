import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { posts } from "./posts.ts";

export const botToken = "123456789:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw0";
export const llmKey = "sk-the-right-key";

type Answer = [status: number, body: unknown];

/** t.me/s/go_jobs has three posts. Any other handle has no public page. */
function channelPage(handle: string, query: URLSearchParams): Answer {
  if (handle !== "go_jobs") return [200, '<html><body><div class="tgme_page"></div></body></html>'];
  const messages = [posts.go, posts.design, posts.resume]
    .map(
      (text, i) => `<div class="tgme_widget_message" data-post="go_jobs/${i + 1}">
        <div class="tgme_widget_message_text js-message_text">${text.replaceAll("\n", "<br/>")}</div>
        <a class="tgme_widget_message_date"><time datetime="${new Date().toISOString()}"></time></a></div>`,
    )
    .slice(Number(query.get("after")));
  return [
    200,
    `<html><body><div class="tgme_channel_info_header_title">Go Jobs</div>
     <section class="tgme_channel_history">${messages.join("")}</section></body></html>`,
  ];
}

function botApi(token: string, method: string): Answer {
  if (token !== botToken) return [401, { ok: false, error_code: 401, description: "Unauthorized" }];
  const results: Record<string, unknown> = {
    getMe: { id: 123456789, is_bot: true, first_name: "Job Reader", username: "job_reader_bot" },
    getUpdates: [],
    sendMessage: { message_id: 1, date: 0, chat: { id: 42, type: "private" } },
  };
  return method in results ? [200, { ok: true, result: results[method] }] : [404, { ok: false, error_code: 404, description: "Not Found" }];
}

function chatCompletion(authorization?: string): Answer {
  if (authorization !== `Bearer ${llmKey}`) {
    return [401, { error: { message: "Incorrect API key provided.", type: "invalid_request_error", code: "invalid_api_key" } }];
  }
  const content = JSON.stringify({ spam: false, relevant: true, type: "hire", title: "A title from the model", task: "Write services." });
  return [200, { choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] }];
}

/** Stands in for Telegram's site and Bot API, an OpenAI-compatible API, and a webhook at /hook that lists its calls on a GET. */
export async function startOutside(): Promise<{ url: string; server: Server }> {
  const hookCalls: unknown[] = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://outside");
    const [, first = "", second = ""] = pathname.split("/");
    let answer: Answer = [404, {}];
    if (first === "s") answer = channelPage(second, searchParams);
    if (first.startsWith("bot")) answer = botApi(first.slice(3), second);
    if (pathname === "/v1/chat/completions") answer = chatCompletion(request.headers.authorization);
    if (first === "hook" && request.method === "POST") hookCalls.push(await json(request));
    if (first === "hook") answer = [200, hookCalls];

    const [status, body] = answer;
    response.writeHead(status, { "Content-Type": typeof body === "string" ? "text/html; charset=utf-8" : "application/json" });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server };
}
