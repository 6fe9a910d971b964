import { SuretyError } from "#base";
import type { Secret } from "#contracts";

/** Masking anything shorter would mangle ordinary text, and show by its gaps what the secret is. */
const SHORTEST_MASKED = 6;
/** Of one secret in one workspace. A function may give a new value each time. */
const REMEMBERED_VALUES = 16;

export type Secrets = {
  get(name: string, workspaceId: string): string;
  /** Replaces every secret that this process knows, also as JSON, a URL or Base64 would spell it. */
  mask(text: string): string;
  maskBytes(content: Uint8Array): Uint8Array;
  /** The same secrets for one call. It masks whatever it gave out, however often that has changed since. */
  forCall(): Secrets;
};

type Mask = [form: string, label: string];

export function openSecrets(declared: Record<string, Secret> = {}): Secrets {
  /** By secret and workspace, the masks of each value. The value that was given last is last. */
  const recent = new Map<string, Map<string, Mask[]>>();
  let sorted: Mask[] | undefined;

  function resolve(name: string, secret: Secret, workspaceId: string): { value?: string; masks: Mask[] } {
    const isFunction = typeof secret === "function";
    const value = isFunction
      ? secret(workspaceId)
      : typeof secret === "string"
        ? secret
        : process.env[secret.env];
    if (value && typeof value !== "string") {
      // Nobody else will wait for a promise, and its rejection must not end the process.
      Promise.resolve(value).catch(() => undefined);
      throw new SuretyError(
        "invalid_config",
        `The function of the secret "${name}" must return text at once. Fetch the value before, and return it there.`,
      );
    }
    if (!value || value.length < SHORTEST_MASKED) return { value, masks: [] };
    const key = JSON.stringify([name, isFunction && workspaceId]);
    const values = recent.get(key) ?? new Map<string, Mask[]>();
    const masks = values.get(value) ?? masksOf(name, value);
    if (!values.delete(value)) sorted = undefined;
    recent.set(key, values.set(value, masks));
    const [oldest = ""] = values.keys();
    if (values.size > REMEMBERED_VALUES) values.delete(oldest);
    return { value, masks };
  }

  function known(): Mask[] {
    return (sorted ??= longestFirst([...recent.values()].flatMap((values) => [...values.values()].flat())));
  }

  function view(given?: Set<Mask>): Secrets {
    const all = () => (given?.size ? longestFirst([...known(), ...given]) : known());
    return {
      get(name, workspaceId) {
        const secret = Object.hasOwn(declared, name) ? declared[name] : undefined;
        const found = secret ? resolve(name, secret, workspaceId) : undefined;
        for (const mask of found?.masks ?? []) given?.add(mask);
        if (found?.value) return found.value;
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
    if (typeof secret !== "function") resolve(name, secret, "");
  return view();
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
