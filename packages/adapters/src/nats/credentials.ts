import { readFileSync } from "node:fs";
import { type Authenticator, credsAuthenticator, nkeyAuthenticator } from "nats";
import { decodeText, isRecord, SuretyError } from "#base";

export type CredentialFiles = {
  /** The path of a `.creds` file: a user's JWT and seed. */
  credsFile?: string;
  /** The path of a file with a user's NKey seed. */
  nkeyFile?: string;
};

const SEED = /\bSU[A-Z2-7]{56}\b/;

export function authenticatorOf({ credsFile, nkeyFile }: CredentialFiles): Authenticator | undefined {
  if (credsFile && nkeyFile)
    throw new SuretyError("invalid_setting", "NATS_CREDS and NATS_NKEY are both set. Unset one.");
  if (credsFile) {
    // The client's parser wants every line to end in a bare line feed.
    return fromFile(credsFile, "NATS_CREDS", "a .creds file", (text) =>
      credsAuthenticator(Buffer.from(`${text.replace(/\s*[\r\n]\s*|\s+$/g, "\n")}\n`)),
    );
  }
  if (!nkeyFile) return undefined;
  return fromFile(nkeyFile, "NATS_NKEY", "a file with a user's seed, which begins with SU", (text) =>
    nkeyAuthenticator(Buffer.from(SEED.exec(text)?.[0] ?? "")),
  );
}

/** Reads the file for each connection, so that renewed credentials need no restart. */
function fromFile(
  path: string,
  variable: string,
  wanted: string,
  parse: (text: string) => Authenticator,
): Authenticator {
  function read(): Authenticator {
    const authenticator = parse(decodeText(readFileSync(path)));
    // It parses only when it signs.
    authenticator("trial");
    return authenticator;
  }

  let lastGood: Authenticator;
  try {
    lastGood = read();
  } catch (error) {
    // The value is left out, because it may be the secret itself.
    const problem =
      isRecord(error) && error.syscall ? `can't be read (${String(error.code)})` : "has no credentials in it";
    throw new SuretyError(
      "invalid_setting",
      `The file in ${variable} ${problem}. Set it to the path of ${wanted}.`,
    );
  }
  return (nonce) => {
    try {
      lastGood = read();
    } catch {
      // The file is being replaced, and an error here would close the connection for good.
    }
    return lastGood(nonce);
  };
}
