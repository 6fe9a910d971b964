import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { nkeys } from "nats";
import { expect, it } from "vitest";
import { reader } from "../../packages/adapters/src/nats/bus.fixture.ts";
import { pingNats } from "../../packages/adapters/src/nats/index.ts";
import { freshFolder } from "../support/fresh.ts";
import { getsThrough, natsWith, open } from "../support/nats.ts";

const seedOf = (key) => Buffer.from(key.getSeed()).toString();
const base64 = (data) => Buffer.from(data).toString("base64url");

function fileWith(text: string) {
  const path = join(freshFolder(), "secret");
  writeFileSync(path, text);
  return path;
}

function jwt(issuer, subject, nats) {
  const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
  const signed = [{ typ: "JWT", alg: "ed25519-nkey" }, claims]
    .map((part) => base64(JSON.stringify(part)))
    .join(".");
  return `${signed}.${base64(issuer.sign(Buffer.from(signed)))}`;
}

/** An operator with one account, as `nsc` makes them. */
function operatorMode(streamLimits = { mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 }) {
  const [operator, system, account] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createAccount()];
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = { ...unlimited, conn: -1, ...streamLimits };
  const config = `
    operator: ${jwt(operator, operator, { type: "operator" })}
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload {
      ${system.getPublicKey()}: ${jwt(operator, system, { type: "account" })}
      ${account.getPublicKey()}: ${jwt(operator, account, { type: "account", limits })}
    }`;
  const user = nkeys.createUser();
  const creds = [
    "-----BEGIN NATS USER JWT-----",
    jwt(account, user, { type: "user", ...unlimited }),
    "------END NATS USER JWT------",
    "",
    "-----BEGIN USER NKEY SEED-----",
    seedOf(user),
    "------END USER NKEY SEED------",
  ].join("\n");
  return { config, creds };
}

it("connects with a .creds file, also from Windows, and reads it again for each connection", async () => {
  const [before, after] = [operatorMode(), operatorMode()];
  const server = await natsWith(before.config);
  const credsFile = fileWith(`\uFEFF${before.creds.replaceAll("\n", "\r\n")}`);
  const { nats } = await open({ url: server.url, credsFile });
  const planner = reader(nats, "planner");
  await getsThrough(nats, planner, 1);

  await server.stop();
  writeFileSync(credsFile, after.creds);
  await natsWith(after.config, { port: server.port });
  await getsThrough(nats, planner, 2);

  await expect(pingNats({ url: server.url, credsFile: fileWith(before.creds) })).rejects.toThrow(
    /Authorization Violation.*Check the credentials/,
  );
});

it("connects with an NKey, and keeps it while its file is half written", async () => {
  const user = nkeys.createUser();
  const config = `authorization { users: [{ nkey: ${user.getPublicKey()} }] }`;
  const server = await natsWith(config);
  const nkeyFile = fileWith(`${seedOf(user)}\r\n`);
  const { nats } = await open({ url: server.url, nkeyFile });
  const planner = reader(nats, "planner");
  await getsThrough(nats, planner, 1);

  await server.stop();
  writeFileSync(nkeyFile, "SU");
  await natsWith(config, { port: server.port });
  await getsThrough(nats, planner, 2);
});

it("names what the account lacks", async () => {
  for (const [limits, words] of [
    [{}, /account has no JetStream/],
    [{ mem_storage: -1, disk_storage: 1e8, streams: -1 }, /too little storage.*896 MB/],
    [{ mem_storage: 1e6, disk_storage: -1, streams: -1 }, /too little memory.*128 MB/],
  ]) {
    const { config, creds } = operatorMode(limits);
    await expect(open({ url: (await natsWith(config)).url, credsFile: fileWith(creds) })).rejects.toThrow(
      words,
    );
  }
});

it("names a wrong file by its variable, since the value may be the secret", async () => {
  const user = nkeys.createUser();
  const refusal = (files) =>
    pingNats({ url: "nats://127.0.0.1:1", ...files }).catch(({ message }) => message);

  expect(await refusal({ nkeyFile: seedOf(user) })).toBe(
    "The file in NATS_NKEY can't be read (ENOENT). Set it to the path of a file with a user's seed, which begins with SU.",
  );
  expect(await refusal({ nkeyFile: fileWith(user.getPublicKey()) })).toMatch(/NATS_NKEY has no credentials/);
  expect(await refusal({ credsFile: fileWith(seedOf(user)) })).toMatch(/NATS_CREDS has no credentials/);
  expect(await refusal({ credsFile: "a", nkeyFile: "b" })).toMatch(/both set/);
});
