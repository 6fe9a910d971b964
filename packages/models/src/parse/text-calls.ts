import { isRecord } from "#base";
import { CALL_CLOSE, CALL_OPEN, RESULT_OPEN } from "../encode/text-tools.ts";
import type { DraftCall } from "./draft.ts";
import { keepDigits, readJson, writeArguments } from "./json.ts";

/** Takes out the calls that a model without tool calling wrote into its text. An unreadable one has no name. */
export function readTextCalls(answer: string): { text: string; calls: DraftCall[] } {
  const first = answer.indexOf(CALL_OPEN);
  if (first < 0) return { text: answer, calls: [] };

  const calls: DraftCall[] = [];
  for (let open = first; open >= 0; ) {
    const start = open + CALL_OPEN.length;
    const end = endOfBlock(answer, start);
    calls.push(readCall(answer.slice(start, end)));
    open = answer.indexOf(CALL_OPEN, end);
    // What follows a result that the model made up rests on that result.
    if (answer.slice(end, open).includes(RESULT_OPEN)) break;
  }
  return { text: answer.slice(0, first).trimEnd(), calls };
}

/** The next tag outside a JSON string. Models often leave out the last closing tag. */
function endOfBlock(text: string, start: number): number {
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    if (text[at] === '"') quoted = !quoted;
    else if (quoted && text[at] === "\\") at++;
    else if (!quoted && (text.startsWith(CALL_CLOSE, at) || text.startsWith(CALL_OPEN, at))) return at;
  }
  return text.length;
}

function readCall(block: string): DraftCall {
  const read = readJson(block, keepDigits);
  const fields: Record<string, unknown> = "value" in read && isRecord(read.value) ? read.value : {};
  // Models also say "parameters", or put the arguments beside the name.
  const { name, parameters, arguments: args = parameters, ...beside } = fields;
  return {
    name: typeof name === "string" ? name : "",
    fragments: [writeArguments(args ?? beside)],
    echo: {},
  };
}
