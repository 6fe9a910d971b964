import { types } from "node:util";
import { messageOf, SuretyError } from "#base";
import type { Secret } from "#contracts";
import { inTime } from "./user-code.ts";

/** Masking anything shorter would mangle ordinary text, and show by its gaps what the secret is. */
const SHORTEST_MASKED = 6;
/** Of one secret in one workspace. A function may give a new value each time. */
const REMEMBERED_VALUES = 16;

export type Secrets = {
  get(name: string, workspaceId: string): string;
  /**
   * On a view from `forCall`: waits for these secrets, or for every `async` one, so that `get` can answer at once. It
   * never rejects: a failure is thrown by `get`, and so fails only a call that needs the secret.
   */
  fetch(runtime: Parameters<typeof inTime>[0], workspaceId: string, names?: readonly string[]): Promise<void>;
  /** Replaces every secret that this process knows, also as JSON, a URL or Base64 would spell it. */
  mask(text: string): string;
  maskBytes(content: Uint8Array): Uint8Array;
  /** The same secrets for one call. It masks whatever it gave out, however often that has changed since. */
  forCall(): Secrets;
};

type Mask = [form: string, label: string];
type Resolved = { value?: string; masks: Mask[] };

export function openSecrets(declared: Record<string, Secret> = {}): Secrets {
  /** By secret and workspace, the masks of each value. The value that was given last is last. */
  const recent = new Map<string, Map<string, Mask[]>>();
  let sorted: Mask[] | undefined;
  const asynchronous = Object.keys(declared).filter((name) => types.isAsyncFunction(declared[name]));

  function remember(name: string, workspaceId: string, value: unknown): Resolved {
    if (value && typeof value !== "string") {
      // Nobody else will wait for a promise, and its rejection must not end the process.
      Promise.resolve(value).catch(() => undefined);
      const remedy = types.isPromise(value)
        ? "gave a promise that nobody waited for. Declare it `async`, or name the secret in the tool's `secrets`"
        : "must return text";
      throw new SuretyError("invalid_config", `The function of the secret "${name}" ${remedy}.`);
    }
    if (typeof value !== "string") return { masks: [] };
    if (value.length < SHORTEST_MASKED) return { value, masks: [] };
    const key = JSON.stringify([name, typeof declared[name] === "function" && workspaceId]);
    const values = recent.get(key) ?? new Map<string, Mask[]>();
    const masks = values.get(value) ?? masksOf(name, value);
    if (!values.delete(value)) sorted = undefined;
    recent.set(key, values.set(value, masks));
    const [oldest = ""] = values.keys();
    if (values.size > REMEMBERED_VALUES) values.delete(oldest);
    return { value, masks };
  }

  function valueOf(name: string, workspaceId: string) {
    const secret = Object.hasOwn(declared, name) ? declared[name] : undefined;
    if (typeof secret === "function") return secret(workspaceId);
    return typeof secret === "object" ? process.env[secret.env] : secret;
  }

  function known(): Mask[] {
    return (sorted ??= longestFirst([...recent.values()].flatMap((values) => [...values.values()].flat())));
  }

  function view(given?: Set<Mask>): Secrets {
    const all = () => (given?.size ? longestFirst([...known(), ...given]) : known());
    const fetched = new Map<string, Resolved | Error>();
    return {
      async fetch(runtime, workspaceId, names = asynchronous) {
        const fetchOne = async (name: string) => {
          const found = await inTime(runtime, () => valueOf(name, workspaceId))
            .then((value) => remember(name, workspaceId, value))
            .catch((error: unknown) => unfetched(name, error));
          fetched.set(name, found);
        };
        await Promise.all(names.map(fetchOne));
      },
      get(name, workspaceId) {
        const found = fetched.get(name) ?? remember(name, workspaceId, valueOf(name, workspaceId));
        if (found instanceof Error) throw found;
        for (const mask of found.masks) given?.add(mask);
        if (found.value) return found.value;
        throw new SuretyError(
          "missing_secret",
          `The secret "${name}" has no value here. Set it in the config's secrets.`,
        );
      },
      mask: (text) => replaceIn(text, all()),
      maskBytes: (content) => replaceInBytes(content, all()),
      forCall: () => view(new Set()),
    };
  }

  // What can be known without running user code is masked from the start: a tool may come across it unasked.
  for (const [name, secret] of Object.entries(declared))
    if (typeof secret !== "function") remember(name, "", valueOf(name, ""));
  return view();
}

/** It has no `cause`: a broken connection to a vault must not look like one in the middle of a side effect. */
function unfetched(name: string, error: unknown): SuretyError {
  return new SuretyError("missing_secret", `The secret "${name}" could not be fetched: ${messageOf(error)}`);
}

function masksOf(name: string, value: string): Mask[] {
  const base64 = Buffer.from(value).toString("base64").replace(/=+$/, "");
  const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), base64];
  return forms.map((form) => [form, `[secret ${name}]`]);
}

/** The longest goes first, or a secret inside another would leave the rest of that one showing. */
function longestFirst(masks: Mask[]): Mask[] {
  return [...new Map(masks)].sort(([a], [b]) => b.length - a.length);
}

function replaceIn(text: string, masks: Mask[]): string {
  return masks.reduce((masked, [form, label]) => masked.replaceAll(form, () => label), text);
}

/** A file may be in any of these, and is shown to a model decoded. */
const ENCODERS = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(text, "latin1"),
  (text: string) => Buffer.from(text, "utf16le"),
  (text: string) => Buffer.from(text, "utf16le").swap16(),
];

function replaceInBytes(content: Uint8Array, masks: Mask[]): Uint8Array {
  if (masks.length === 0) return content;
  const spelled = ENCODERS.flatMap((encode) =>
    masks.map(([form, label]): Mask => [encode(form).toString("latin1"), encode(label).toString("latin1")]),
  );
  return Buffer.from(replaceIn(Buffer.from(content).toString("latin1"), spelled), "latin1");
}
