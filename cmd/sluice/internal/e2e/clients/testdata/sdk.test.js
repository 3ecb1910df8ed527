import assert from "node:assert/strict";
import { test } from "node:test";

import { NotFoundException, SNS } from "@aws-sdk/client-sns";
import { paginateListQueues, QueueDoesNotExist, QueueNameExists, ReceiptHandleIsInvalid, SQS } from "@aws-sdk/client-sqs";

const options = { endpoint: process.env.AWS_ENDPOINT_URL, maxAttempts: 1 };
const sqs = new SQS(options);

const create = async (QueueName, Attributes) => (await sqs.createQueue({ QueueName, Attributes })).QueueUrl;
const arnOf = async (QueueUrl) => (await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ["QueueArn"] })).Attributes.QueueArn;
const receive = async (QueueUrl, more) => (await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, ...more })).Messages ?? [];
const bodies = (messages) => messages.map((message) => message.Body);

// The SDK itself checks the MD5 of every body that it sends or receives.
test("a message returns with its attributes", async () => {
  const QueueUrl = await create("whole");
  const MessageBody = 'привет 😀\r\n<&>"\\';
  const MessageAttributes = {
    count: { DataType: "Number", StringValue: "1.50" },
    raw: { DataType: "Binary.gzip", BinaryValue: new Uint8Array([0, 255, 10]) },
  };
  const sent = await sqs.sendMessage({ QueueUrl, MessageBody, MessageAttributes });
  assert.ok(sent.$metadata.requestId);

  const [message] = await receive(QueueUrl, { MessageAttributeNames: ["All"], MessageSystemAttributeNames: ["All"] });
  assert.equal(message.Body, MessageBody);
  assert.equal(message.MD5OfMessageAttributes, sent.MD5OfMessageAttributes);
  assert.equal(message.MessageAttributes.count.StringValue, "1.50");
  assert.deepEqual([...message.MessageAttributes.raw.BinaryValue], [0, 255, 10]);
  assert.equal(message.Attributes.ApproximateReceiveCount, "1");

  await sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle: message.ReceiptHandle, VisibilityTimeout: 0 });
  await sqs.deleteMessage({ QueueUrl, ReceiptHandle: message.ReceiptHandle });
  assert.deepEqual(await receive(QueueUrl), []);
});

test("the largest message fits", async () => {
  const QueueUrl = await create("large");
  await sqs.sendMessage({ QueueUrl, MessageBody: "x".repeat(1 << 20) });
  assert.equal((await receive(QueueUrl))[0].Body.length, 1 << 20);
  await assert.rejects(sqs.sendMessage({ QueueUrl, MessageBody: "x".repeat((1 << 20) + 1) }), { Code: "InvalidParameterValue" });
});

test("a FIFO batch keeps its order, drops a repeat and fails one entry alone", async () => {
  const QueueUrl = await create("ordered.fifo", { FifoQueue: "true", ContentBasedDeduplication: "true" });
  const Entries = ["a", "b", "a", "\0", "c"].map((MessageBody, i) => ({ Id: `${i}`, MessageBody, MessageGroupId: "g" }));
  const { Failed } = await sqs.sendMessageBatch({ QueueUrl, Entries });
  assert.deepEqual(Failed.map(({ Id, Code, SenderFault }) => [Id, Code, SenderFault]), [["3", "InvalidMessageContents", true]]);

  const messages = await receive(QueueUrl);
  assert.deepEqual(bodies(messages), ["a", "b", "c"]);
  const deleted = await sqs.deleteMessageBatch({ QueueUrl, Entries: messages.map(({ Body, ReceiptHandle }) => ({ Id: Body, ReceiptHandle })) });
  assert.equal(deleted.Successful.length, 3);
});

test("a dead letter is moved back to a waiting poll", async () => {
  const SourceArn = await arnOf(await create("dead"));
  const QueueUrl = await create("alive", { RedrivePolicy: JSON.stringify({ deadLetterTargetArn: SourceArn, maxReceiveCount: 1 }) });
  await sqs.sendMessage({ QueueUrl, MessageBody: "again" });
  assert.deepEqual(bodies(await receive(QueueUrl, { VisibilityTimeout: 0 })), ["again"]);
  assert.deepEqual(await receive(QueueUrl), []);

  const [messages] = await Promise.all([receive(QueueUrl, { WaitTimeSeconds: 20 }), sqs.startMessageMoveTask({ SourceArn })]);
  assert.deepEqual(bodies(messages), ["again"]);
  assert.equal((await sqs.listMessageMoveTasks({ SourceArn })).Results[0].ApproximateNumberOfMessagesMoved, 1);
});

test("a topic delivers a batch", async () => {
  const sns = new SNS(options);
  const QueueUrl = await create("subscribed");
  const { TopicArn } = await sns.createTopic({ Name: "events" });
  await sns.subscribe({ TopicArn, Protocol: "sqs", Endpoint: await arnOf(QueueUrl), Attributes: { RawMessageDelivery: "true" } });
  const entries = ["a", "b"].map((Id) => ({ Id, Message: `${Id} é+&` }));
  const { Successful, Failed } = await sns.publishBatch({ TopicArn, PublishBatchRequestEntries: entries });
  assert.deepEqual([Successful.map(({ Id }) => Id), Failed], [["a", "b"], []]);
  assert.deepEqual(bodies(await receive(QueueUrl)).sort(), ["a é+&", "b é+&"]);
  await assert.rejects(sns.getTopicAttributes({ TopicArn: `${TopicArn}-absent` }), NotFoundException);
});

test("the paginator walks the queues", async () => {
  const urls = [await create("page-1"), await create("page-2"), await create("page-3")];
  const pages = [];
  for await (const page of paginateListQueues({ client: sqs, pageSize: 2 }, { QueueNamePrefix: "page-" })) {
    pages.push(page.QueueUrls);
  }
  assert.deepEqual(pages, [urls.slice(0, 2), urls.slice(2)]);
});

test("errors have their classes and codes", async () => {
  const QueueUrl = await create("errors");
  await assert.rejects(sqs.getQueueUrl({ QueueName: "absent" }), QueueDoesNotExist);
  await assert.rejects(sqs.getQueueUrl({ QueueName: "absent" }), { Code: "AWS.SimpleQueueService.NonExistentQueue", Type: "Sender" });
  await assert.rejects(create("errors", { DelaySeconds: "1" }), QueueNameExists);
  await assert.rejects(sqs.deleteMessage({ QueueUrl, ReceiptHandle: "forged" }), ReceiptHandleIsInvalid);

  const stranger = new SQS({ ...options, credentials: { accessKeyId: process.env.AWS_ACCESS_KEY_ID, secretAccessKey: "wrong" } });
  await assert.rejects(stranger.listQueues({}), { Code: "SignatureDoesNotMatch" });
});
