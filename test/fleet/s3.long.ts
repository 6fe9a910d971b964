import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { migrate, openPostgres } from "../../packages/adapters/src/index.ts";
import { freshStore, openForTest } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { note, script } from "../../packages/adapters/src/store/contract/runs.fixture.ts";
import { artifactOf } from "../../packages/runtime/src/index.ts";
import { call, say } from "../../packages/testing/src/index.ts";
import { formatOneDatabase } from "../support/fresh.ts";
import { startWorld } from "../support/world.ts";
import { startS3 } from "./servers.ts";

let s3;
beforeAll(async () => void (s3 = await startS3()));
afterAll(() => s3.stop());

const file = (bytes = 400_000) => artifactOf(randomBytes(bytes), { mediaType: "application/octet-stream" });
const FINISHED = { status: "finished" };

async function stores() {
  const { url, store: plain, query } = await freshStore();
  const prefix = `${randomBytes(4).toString("hex")}/`;
  const env = { ...s3.env, SURETY_ARTIFACTS: `s3://record/${prefix}` };
  return { url, plain, query, store: await openForTest({ url, env }), keys: () => s3.keys(prefix) };
}

it("keeps large artifacts in S3, once each, and reads those that Postgres has", async () => {
  const { plain, store, query, keys } = await stores();
  const [old, uploaded, committed, small] = [file(), file(), file(), file(1000)];
  await plain.artifacts.put("acme", old);
  for (const artifact of [old, uploaded, uploaded]) await store.artifacts.put("acme", artifact);
  await script(store, "r").add([note()], {}, { artifacts: [committed, uploaded, small] });

  expect(await keys()).toHaveLength(2);
  expect(await query("select sum(length(content))::int as bytes from artifacts")).toEqual([
    { bytes: 401_000 },
  ]);
  for (const { ref, content } of [old, uploaded, committed, small]) {
    expect(Buffer.compare((await store.artifacts.get("acme", ref.sha256)).content, content)).toBe(0);
    const end = await buffer((await store.artifacts.open("acme", ref.sha256)).read(ref.bytes - 9));
    expect(end).toEqual(content.subarray(-9));
  }
  await expect(plain.artifacts.get("acme", committed.ref.sha256)).rejects.toThrow("Set SURETY_ARTIFACTS");
});

it("purges the objects of purged runs and of refused commits, and no others", async () => {
  const { plain, store, keys } = await stores();
  const [shared, own] = [file(), file()];
  await script(store, "gone").add([note()], { ...FINISHED, userId: "leaving" }, { artifacts: [shared, own] });
  await script(store, "stays").add([note()], FINISHED, { artifacts: [shared] });
  expect(await script(store, "stays").add([note()], {}, { artifacts: [file()] })).toBe("conflict");
  expect(await keys()).toHaveLength(3);

  await expect(plain.purge({ userId: "leaving" })).rejects.toThrow("Set SURETY_ARTIFACTS");
  await store.purge({ userId: "leaving" });
  expect(await keys()).toEqual([expect.stringContaining(shared.ref.sha256)]);
});

it("erases a user's attachments and calls' outputs from the bucket, and nobody else's", async () => {
  const env = { ...s3.env, SURETY_ARTIFACTS: "s3://record/erasure" };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const world = await startWorld({
    script: ({ user, step }) => {
      const command = `yes printed-by-${user.includes("sent-by-ann") ? "ann" : "bo"} | head -c 400000`;
      return [call("shell", { command }), say("Done.")][step];
    },
  });
  for (const userId of ["ann", "bo"]) {
    const text = `sent-by-${userId}\n`.repeat(40_000);
    const attachment = await world.client.artifacts.upload(text, { mediaType: "text/plain" });
    await world.run({ userId, attachments: [attachment] });
  }
  async function markers() {
    const contents = await Promise.all((await s3.keys("erasure/")).map((key) => s3.read(key)));
    return [...new Set(contents.join("\n").match(/(sent|printed)-by-(ann|bo)/g))].sort();
  }

  expect(await markers()).toEqual(["printed-by-ann", "printed-by-bo", "sent-by-ann", "sent-by-bo"]);
  await world.client.users.erase("ann");
  expect(await markers()).toEqual(["printed-by-bo", "sent-by-bo"]);
});

it("never leaves an event without its artifact, however purges and commits of one content interleave", async () => {
  const { store } = await stores();
  const artifact = file();
  const again = (job) =>
    job().catch((error) => (error.code === "unavailable" ? again(job) : Promise.reject(error)));
  for (let round = 0; round < 25; round++) {
    const head = { ...FINISHED, userId: `user-${round}` };
    await Promise.all([
      again(() => script(store, `r${round}`).add([note()], head, { artifacts: [artifact] })),
      again(() => store.purge({ userId: `user-${round - 1}` })),
    ]);
    expect((await store.artifacts.get("acme", artifact.ref.sha256)).content).toHaveLength(400_000);
  }
});

it("commits nothing while S3 refuses, and names a wrong setting at the start", async () => {
  const { url, query } = await stores();
  const wrongKey = { ...s3.env, AWS_SECRET_ACCESS_KEY: "wrong" };
  await expect(openPostgres({ url, env: wrongKey })).rejects.toMatchObject({
    code: "invalid_setting",
    message: expect.stringContaining("403"),
  });

  const own = await startS3();
  const store = await openForTest({ url, env: own.env }).finally(() => own.stop());
  await expect(script(store, "r").add([note()], {}, { artifacts: [file()] })).rejects.toMatchObject({
    code: "unavailable",
    summary: expect.stringContaining("large artifacts"),
  });
  expect(await query("select from events")).toEqual([]);
});

it("leaves S3 alone while the first release may have to read the artifacts", async () => {
  const url = await formatOneDatabase();
  await migrate(url);
  const store = await openForTest({ url, env: { ...s3.env, SURETY_ARTIFACTS: "s3://record/older" } });
  await store.artifacts.put("acme", file());
  expect(await s3.keys("older/")).toEqual([]);
});
