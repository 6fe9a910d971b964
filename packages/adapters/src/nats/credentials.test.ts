import { join } from "node:path";
import { nkeys } from "nats";
import { expect, it } from "vitest";
import { freshFolder, writeFolder } from "../../../../test/support/fresh.ts";
import { authenticatorOf } from "./credentials.ts";

const user = nkeys.createUser();
const CREDS = `-----BEGIN NATS USER JWT-----
a.b.c
------END NATS USER JWT------

-----BEGIN USER NKEY SEED-----
${Buffer.from(user.getSeed()).toString()}
------END USER NKEY SEED------`;

it.each([
  ["UTF-16", Buffer.from(`\ufeff${CREDS.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["spaces around its lines", `${CREDS.replaceAll("\n", " \n  ")} `],
])("signs with a file that has %s", (_, content) => {
  const file = join(writeFolder(freshFolder(), { file: content }), "file");
  const nkey = user.getPublicKey();
  expect(authenticatorOf({ credsFile: file })("nonce")).toMatchObject({ jwt: "a.b.c", nkey });
  expect(authenticatorOf({ nkeyFile: file })("nonce")).toMatchObject({ nkey });
});
