import { describeIssues, isRecord, nestsDeeperThan, SuretyError } from "#base";
import { eventSchemas, type RunEvent, type StoredEvent, upcast } from "#contracts";
import { digestOf, Entry, FORMAT, FORMAT_VERSION, hashOf, Line } from "./format.ts";
import { sha256 } from "./request.ts";

/** Far deeper than any event, and shallow enough for the stack. */
const MAX_DEPTH = 500;

/** Something wrong with an export, at a line of the file and, where it is about an event, at that event. */
export type Problem = { line: number; runId?: string; seq?: number; message: string };

/** All that is intact in an export. */
export type Archive = {
  runId: string;
  /** Each run's events up to the first that is lost. */
  histories: Map<string, RunEvent[]>;
  /** The runs that have lost one. */
  broken: Set<string>;
  lineOf: Map<RunEvent, number>;
  agents: Extract<Entry, { kind: "agent" }>["data"][];
  artifacts: Map<string, Uint8Array>;
  /** Given only if the file is whole. */
  digest?: string;
  problems: Problem[];
};

/** Reads on past damage, so that all of it is reported. It throws only for a file that is no export of this release. */
export async function readExport(
  lines: AsyncIterable<string> | Iterable<string>,
  name: string,
): Promise<Archive> {
  const reader = new Reader(name);
  for await (const text of lines) reader.take(text);
  return reader.finish();
}

class Reader {
  readonly #name: string;
  readonly #hashes: string[] = [];
  readonly #archive: Archive = {
    runId: "",
    histories: new Map(),
    broken: new Set(),
    lineOf: new Map(),
    agents: [],
    artifacts: new Map(),
    problems: [],
  };
  #line = 0;
  /** The number that the next line should carry. */
  #expected = 1;
  #endsWith: string | undefined;

  constructor(name: string) {
    this.#name = name;
  }

  take(text: string): void {
    this.#line += 1;
    if (text.trim() === "") return;
    const line = this.#unseal(text.trim());
    if (!line) return;
    if (this.#endsWith) return this.#report("The line follows the export's end.");
    if (line.n < this.#expected) return this.#report(`Entry ${line.n} is repeated or out of order.`);
    const lost = line.n - this.#expected;
    if (lost > 0) this.#report(`${lost === 1 ? "A line is" : `${lost} lines are`} missing before this one.`);
    this.#expected = line.n + 1;

    const entry = Entry.safeParse(line, { reportInput: true });
    if (entry.success) this.#add(entry.data);
    else this.#report(`The line is no entry of an export: ${describeIssues(entry.error.issues)}.`);
    if (!this.#endsWith) this.#hashes.push(line.sha256);
  }

  finish(): Archive {
    const { problems, histories } = this.#archive;
    if (this.#hashes.length === 0 && !this.#endsWith) {
      throw new SuretyError(
        "invalid_input",
        `${this.#name} is not a Surety export in UTF-8. Make one with: surety export RUN -o FILE`,
      );
    }
    if (!this.#endsWith) this.#report("The file stops here, without the export's end. It is cut short.");
    const digest = digestOf(this.#hashes);
    if (problems.length === 0 && digest !== this.#endsWith)
      this.#report("The lines are not those that this export was written with.");
    const runId = this.#archive.runId || ([...histories.keys()][0] ?? "");
    return { ...this.#archive, runId, digest: problems.length === 0 ? digest : undefined };
  }

  #unseal(text: string): Line | undefined {
    const json = parseJson(text);
    this.#checkVersion(json);
    const { data: line } = Line.safeParse(json);
    if (line && hashOf(line) === line.sha256) return line;
    this.#report(
      line ? "The line has changed: it doesn't fit its hash." : "The line is damaged, and can't be read.",
    );
    this.#expected += 1;
    return undefined;
  }

  /** Before all else, because a newer format may seal its lines in another way. */
  #checkVersion(json: unknown): void {
    const version = isRecord(json) && json.kind === FORMAT && isRecord(json.data) && json.data.version;
    if (typeof version !== "number" || version <= FORMAT_VERSION) return;
    throw new SuretyError(
      "invalid_input",
      `${this.#name} has format ${version}, and this Surety reads up to ${FORMAT_VERSION}. Upgrade it.`,
    );
  }

  #add({ kind, data }: Entry): void {
    if (kind === FORMAT) this.#archive.runId = data.runId;
    else if (kind === "agent") this.#archive.agents.push(data);
    else if (kind === "event") this.#addEvent(data);
    else if (kind === "end") this.#endsWith = data.digest;
    else {
      const content = Buffer.from(data.base64, "base64");
      if (sha256(content) === data.sha256) this.#archive.artifacts.set(data.sha256, content);
      else this.#report(`The content of artifact ${data.sha256} has another hash.`);
    }
  }

  #addEvent(stored: StoredEvent): void {
    const { histories, broken, lineOf } = this.#archive;
    const { runId, seq } = stored;
    const history = histories.get(runId) ?? [];
    histories.set(runId, history);
    if (broken.has(runId)) return;

    const event = upcast(stored);
    const { error } = eventSchemas[event.type].safeParse(event.data, { reportInput: true });
    if (seq === history.length + 1 && !error) {
      history.push(event);
      lineOf.set(event, this.#line);
      return;
    }
    broken.add(runId);
    const fault = error
      ? `${event.type} doesn't fit its schema: ${describeIssues(error.issues)}`
      : `Event ${history.length + 1} should be here`;
    this.#report(`${fault}. The run's later events are not checked.`, { runId, seq });
  }

  #report(message: string, place?: Pick<Problem, "runId" | "seq">): void {
    this.#archive.problems.push({ line: this.#line, ...place, message });
  }
}

function parseJson(text: string): unknown {
  try {
    const json: unknown = JSON.parse(text);
    return nestsDeeperThan(MAX_DEPTH, json) ? undefined : json;
  } catch {
    return undefined;
  }
}
