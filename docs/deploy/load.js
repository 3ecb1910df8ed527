// A k6 profile: send, receive and delete at a rising arrival rate, judged by the SLOs.
//
//   eval "$(sluice credentials)" && k6 run docs/deploy/load.js
//
// RATE is the peak in loops a second, and HOLD how long it lasts.
import { check } from "k6"
import crypto from "k6/crypto"
import http from "k6/http"

const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_ENDPOINT_URL, AWS_REGION = "us-east-1", RATE = "300", HOLD = "2m" } = __ENV
if (!AWS_ENDPOINT_URL) throw new Error('AWS_ENDPOINT_URL is not set: run eval "$(sluice credentials)"')

export const options = {
  scenarios: {
    loops: {
      executor: "ramping-arrival-rate",
      preAllocatedVUs: 64,
      stages: [{ target: Number(RATE), duration: "20s" }, { target: Number(RATE), duration: HOLD }, { target: 0, duration: "5s" }],
    },
  },
  summaryTrendStats: ["med", "p(95)", "p(99)", "max"],
  thresholds: { http_req_failed: ["rate<0.001"], http_req_duration: ["p(99)<50"], checks: ["rate>0.999"], dropped_iterations: ["rate<1"] },
}

const body = "x".repeat(256)

/** @returns {{ QueueUrl: string }} */
export function setup() {
  return call("CreateQueue", { QueueName: `k6-${Date.now()}` })
}

/** @param {{ QueueUrl: string }} queue */
export default function (queue) {
  const sent = call("SendMessage", { ...queue, MessageBody: body })
  check(sent, { "the send has the right MD5": (answer) => answer.MD5OfMessageBody === crypto.md5(body, "hex") })
  const { Messages = [] } = call("ReceiveMessage", { ...queue, WaitTimeSeconds: 1 })
  check(Messages, { "a message arrives": (messages) => messages[0]?.Body === body })
  for (const { ReceiptHandle } of Messages) call("DeleteMessage", { ...queue, ReceiptHandle })
}

/** @param {{ QueueUrl: string }} queue */
export function teardown(queue) {
  call("DeleteQueue", queue)
}

/**
 * Signs by hand: k6's own AWS library is loaded from the internet.
 * @param {string} action
 * @param {object} input
 */
function call(action, input) {
  const payload = JSON.stringify(input)
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "")
  const scope = [time.slice(0, 8), AWS_REGION, "sqs", "aws4_request"]
  const signed = { host: AWS_ENDPOINT_URL.split("/")[2], "x-amz-date": time, "x-amz-target": `AmazonSQS.${action}` }
  const names = Object.keys(signed).join(";")
  const lines = Object.entries(signed).map(([name, value]) => `${name}:${value}`)
  const request = ["POST", "/", "", ...lines, "", names, crypto.sha256(payload, "hex")].join("\n")
  const key = scope.reduce((previous, part) => crypto.hmac("sha256", previous, part, "binary"), `AWS4${AWS_SECRET_ACCESS_KEY}`)
  const signature = crypto.hmac("sha256", key, ["AWS4-HMAC-SHA256", time, scope.join("/"), crypto.sha256(request, "hex")].join("\n"), "hex")
  const response = http.post(`${AWS_ENDPOINT_URL}/`, payload, {
    tags: { action },
    headers: {
      ...signed,
      "content-type": "application/x-amz-json-1.0",
      authorization: `AWS4-HMAC-SHA256 Credential=${AWS_ACCESS_KEY_ID}/${scope.join("/")}, SignedHeaders=${names}, Signature=${signature}`,
    },
  })
  return response.status === 200 ? response.json() : {}
}
