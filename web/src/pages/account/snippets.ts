import type { Schemas } from "@/api/client";

export type ClientKey = Pick<Schemas["Credentials"], "accessKey" | "secretKey" | "endpoint">;

// An operator may choose a secret with any characters in it.
const shell = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const code = (text: string): string => JSON.stringify(text);

export const snippets = {
  "AWS CLI": ({ accessKey, secretKey, endpoint }) => `export AWS_ACCESS_KEY_ID=${shell(accessKey)}
export AWS_SECRET_ACCESS_KEY=${shell(secretKey)}
export AWS_DEFAULT_REGION=us-east-1 AWS_REGION=us-east-1
export AWS_ENDPOINT_URL=${shell(endpoint)}

aws --endpoint-url "$AWS_ENDPOINT_URL" sqs list-queues`,

  Python: ({ accessKey, secretKey, endpoint }) => `import boto3

sqs = boto3.client(
    "sqs",
    endpoint_url=${code(endpoint)},
    region_name="us-east-1",
    aws_access_key_id=${code(accessKey)},
    aws_secret_access_key=${code(secretKey)},
)
print(sqs.list_queues())`,

  JavaScript: ({ accessKey, secretKey, endpoint }) => `import { SQS } from "@aws-sdk/client-sqs";

const sqs = new SQS({
  endpoint: ${code(endpoint)},
  region: "us-east-1",
  credentials: { accessKeyId: ${code(accessKey)}, secretAccessKey: ${code(secretKey)} },
});
console.log(await sqs.listQueues({}));`,

  Go: ({ accessKey, secretKey, endpoint }) => `client := sqs.New(sqs.Options{
    BaseEndpoint: aws.String(${code(endpoint)}),
    Region:       "us-east-1",
    Credentials:  credentials.NewStaticCredentialsProvider(${code(accessKey)}, ${code(secretKey)}, ""),
})`,

  curl: ({ accessKey, secretKey, endpoint }) => `curl --user ${shell(`${accessKey}:${secretKey}`)} ${shell(`${endpoint}/api/queues`)}`,
} satisfies Record<string, (key: ClientKey) => string>;
