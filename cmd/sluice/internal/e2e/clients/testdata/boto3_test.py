"""boto3 against Sluice. Releases before November 2023, such as Debian 12's, speak Query; later ones JSON."""

import json
import os
import time
import unittest
import urllib.request

import boto3
from botocore.auth import SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.exceptions import ClientError

OPTIONS = {
    "endpoint_url": os.environ["AWS_ENDPOINT_URL"],
    "config": Config(retries={"total_max_attempts": 1}),
}
sqs = boto3.client("sqs", **OPTIONS)


def create(name, **attributes):
    return sqs.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]


def receive(url, **options):
    return sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10, **options).get("Messages", [])


def bodies(messages):
    return [message["Body"] for message in messages]


class Boto3Test(unittest.TestCase):
    def test_a_message_returns_with_its_attributes(self):
        url, body = create("whole"), "привет 😀\r\n<&>+%20 "
        attributes = {
            "count": {"DataType": "Number", "StringValue": "1.50"},
            "raw": {"DataType": "Binary", "BinaryValue": b"\x00\xff"},
        }
        sqs.send_message(QueueUrl=url, MessageBody=body, MessageAttributes=attributes)
        [message] = receive(url, MessageAttributeNames=["All"], AttributeNames=["All"])
        self.assertEqual(message["Body"], body)
        self.assertEqual(message["MessageAttributes"], attributes)
        self.assertEqual(message["Attributes"]["ApproximateReceiveCount"], "1")

    def test_resources_and_fifo_batches(self):
        queue = boto3.resource("sqs", **OPTIONS).create_queue(
            QueueName="ordered.fifo", Attributes={"FifoQueue": "true", "ContentBasedDeduplication": "true"}
        )
        sent = queue.send_messages(
            Entries=[{"Id": str(i), "MessageBody": body, "MessageGroupId": "g"} for i, body in enumerate("aba\x01c")]
        )
        self.assertEqual([(f["Id"], f["Code"]) for f in sent["Failed"]], [("3", "InvalidMessageContents")])
        messages = queue.receive_messages(MaxNumberOfMessages=10)
        self.assertEqual([m.body for m in messages], ["a", "b", "c"])
        queue.delete_messages(Entries=[{"Id": m.body, "ReceiptHandle": m.receipt_handle} for m in messages])
        self.assertEqual(queue.attributes["ApproximateNumberOfMessagesNotVisible"], "0")

    def test_dead_letters(self):
        dead = create("dead")
        arn = sqs.get_queue_attributes(QueueUrl=dead, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
        url = create("alive", RedrivePolicy=json.dumps({"deadLetterTargetArn": arn, "maxReceiveCount": "1"}))
        self.assertEqual(sqs.list_dead_letter_source_queues(QueueUrl=dead)["queueUrls"], [url])
        sqs.send_message(QueueUrl=url, MessageBody="poison")
        self.assertEqual(bodies(receive(url, VisibilityTimeout=0)), ["poison"])
        self.assertEqual(receive(url), [])
        self.assertEqual(bodies(receive(dead)), ["poison"])

    def test_a_topic_filters_and_delivers(self):
        sns, url = boto3.client("sns", **OPTIONS), create("subscribed")
        topic = sns.create_topic(Name="events")["TopicArn"]
        arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
        sns.subscribe(TopicArn=topic, Protocol="sqs", Endpoint=arn, Attributes={"FilterPolicy": '{"kind": ["order"]}'})
        for kind in "order", "refund":
            attributes = {"kind": {"DataType": "String", "StringValue": kind}}
            sns.publish(TopicArn=topic, Message=kind + " é+&", MessageAttributes=attributes)
        self.assertEqual([json.loads(body)["Message"] for body in bodies(receive(url))], ["order é+&"])
        with self.assertRaises(sns.exceptions.NotFoundException):
            sns.publish(TopicArn=topic + "-absent", Message="x")

    def test_tags_and_pages(self):
        urls = [sqs.create_queue(QueueName=f"page-{i}", tags={"n": str(i)})["QueueUrl"] for i in range(3)]
        self.assertEqual(sqs.list_queue_tags(QueueUrl=urls[2])["Tags"], {"n": "2"})
        pages = sqs.get_paginator("list_queues").paginate(QueueNamePrefix="page-", PaginationConfig={"PageSize": 2})
        self.assertEqual([page["QueueUrls"] for page in pages], [urls[:2], urls[2:]])

    def test_errors_have_their_classes_and_codes(self):
        with self.assertRaises(sqs.exceptions.QueueDoesNotExist) as caught:
            sqs.get_queue_url(QueueName="absent")
        self.assertEqual(caught.exception.response["Error"]["Code"], "AWS.SimpleQueueService.NonExistentQueue")
        with self.assertRaises(sqs.exceptions.ReceiptHandleIsInvalid):
            sqs.delete_message(QueueUrl=create("errors"), ReceiptHandle="forged")
        with self.assertRaises(sqs.exceptions.QueueNameExists):
            create("errors", DelaySeconds="1")
        with self.assertRaises(ClientError) as caught:
            boto3.client("sqs", aws_access_key_id="NOBODYSKEY", aws_secret_access_key="s", **OPTIONS).list_queues()
        self.assertEqual(caught.exception.response["Error"]["Code"], "InvalidClientTokenId")

    def test_a_presigned_url_sends(self):
        url = create("presigned")
        request = AWSRequest("GET", url, params={"Action": "SendMessage", "MessageBody": "a b+é"})
        SigV4QueryAuth(boto3.Session().get_credentials(), "sqs", "us-east-1", expires=60).add_auth(request)
        urllib.request.urlopen(request.url).close()
        self.assertEqual(bodies(receive(url)), ["a b+é"])

    def test_the_longest_poll_is_not_cut(self):
        started = time.monotonic()
        self.assertEqual(receive(create("quiet"), WaitTimeSeconds=20), [])
        self.assertGreaterEqual(time.monotonic() - started, 20)


unittest.main()
