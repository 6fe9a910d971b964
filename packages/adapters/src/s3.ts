import { AwsClient } from "aws4fetch";
import { brief, messageOf, SuretyError } from "#base";
import { UnavailableError } from "#runtime";

const WRITE_TIMEOUT_MS = 120_000;

/** Objects are named by `s3://bucket/key`, so those under an earlier setting stay readable. */
export type Bucket = {
  urlOf(name: string): string;
  put(url: string, content: Uint8Array): Promise<void>;
  read(url: string, fromByte: number): AsyncIterable<Uint8Array>;
  delete(url: string): Promise<void>;
};

/** S3 has answered with no. A process at work waits for that to be mended, as for any outage. */
export class RefusedByS3 extends UnavailableError {}

const SUMMARY = "The store for large artifacts is out of reach";

/** The bucket that `SURETY_ARTIFACTS` names, if any. */
export function bucketFrom(env: NodeJS.ProcessEnv): Bucket | undefined {
  const setting = (name: string) => env[name]?.trim() || undefined;
  const place = setting("SURETY_ARTIFACTS")?.replace(/\/+$/, "");
  if (!place) return undefined;
  const [accessKeyId, secretAccessKey] = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(setting);
  const endpoint = setting("AWS_ENDPOINT_URL_S3") ?? setting("AWS_ENDPOINT_URL");
  if (!/^s3:\/\/[\w.-]+(\/[\w.=-]+)*$/.test(place))
    throw invalid(
      "SURETY_ARTIFACTS is not valid. Write it as s3://bucket/prefix, with letters, digits, _, - and .",
    );
  if (!accessKeyId || !secretAccessKey)
    throw invalid("SURETY_ARTIFACTS needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Set both.");
  if (endpoint && !/^https?:\/\//.test(endpoint))
    throw invalid("AWS_ENDPOINT_URL is not valid. Write it as https://host or http://host:port.");

  const region = setting("AWS_REGION") ?? setting("AWS_DEFAULT_REGION") ?? "us-east-1";
  const credentials = { accessKeyId, secretAccessKey, sessionToken: setting("AWS_SESSION_TOKEN") };
  const client = new AwsClient({ ...credentials, region, service: "s3", retries: 2 });
  const origin = endpoint?.replace(/\/+$/, "") ?? `https://s3.${region}.amazonaws.com`;

  const unreachable = (error: unknown) =>
    new UnavailableError(
      `S3 at ${origin} is unavailable: ${messageOf((error instanceof Error && error.cause) || error)}.`,
      { summary: SUMMARY },
    );

  async function send(url: string, init: RequestInit): Promise<Response> {
    const response = await client
      .fetch(url.replace("s3:/", origin), init)
      .catch((error: unknown) => Promise.reject(unreachable(error)));
    if (response.ok) return response;
    const answer = `${response.status} ${brief((await response.text()).replace(/<[^>]*>/g, " "), 200)}`;
    if (response.status >= 500) throw unreachable(answer);
    throw new RefusedByS3(
      `S3 refuses to ${init.method} ${url}: ${answer}. Check the bucket, AWS_REGION and the key's rights.`,
      { summary: SUMMARY },
    );
  }

  async function change(url: string, init: RequestInit): Promise<void> {
    await (await send(url, { ...init, signal: AbortSignal.timeout(WRITE_TIMEOUT_MS) })).body?.cancel();
  }

  return {
    urlOf: (name) => `${place}/${name}`,
    put: (url, body) => change(url, { method: "PUT", body }),
    delete: (url) => change(url, { method: "DELETE" }),
    async *read(url, fromByte) {
      const { body } = await send(url, { method: "GET", headers: { range: `bytes=${fromByte}-` } });
      try {
        yield* body ?? [];
      } catch (error) {
        throw unreachable(error);
      }
    },
  };
}

const invalid = (message: string) => new SuretyError("invalid_setting", message);
