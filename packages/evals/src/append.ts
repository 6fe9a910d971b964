import { Document, isSeq, type Node, parseDocument, Scalar, stringify, visit } from "yaml";
import { z } from "zod";
import { documentText, parseDocument as parseFile, SuretyError } from "#base";
import { type EvalTask, parseTasks } from "./tasks.ts";

const BOM = "\ufeff";

const StartedFile = z.strictObject({ tasks: z.array(z.unknown()).optional() });

/** The file with one more task. What was there stays byte for byte, unless its list is written in brackets. */
export function withTask(content: Uint8Array, file: string, task: EvalTask): string {
  // Whatever else the file holds would be overwritten, or garbled.
  parseFile(StartedFile, content, file);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(content);
  if (text.replace(/^\ufeff/, "") !== documentText(content, file))
    throw new SuretyError(
      "invalid_input",
      `Adding a task would spoil ${file}. Save it as UTF-8 with LF or CRLF and, if it is JSON, without comments.`,
    );
  const document = parseDocument(text);
  const list = document.get("tasks", true);
  const hasTasks = isSeq(list) && list.items.length > 0;
  if (hasTasks && parseTasks(content, file).some(({ id }) => id === task.id))
    throw new SuretyError(
      "invalid_input",
      `${file} has a task "${task.id}" already. Give this one another --id.`,
    );

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const asSaved = (whole: string) =>
    (text.startsWith(BOM) ? BOM : "") + whole.replace(/^\ufeff/, "").replace(/\r?\n/g, newline);
  let changed: string;
  if (/\.json$/i.test(file)) {
    const tasks = [...(hasTasks ? list.toJSON() : []), task];
    changed = asSaved(`${JSON.stringify({ tasks }, null, /\n([ \t]+)"/.exec(text)?.[1] ?? 2)}\n`);
  } else if (hasTasks && !list.flow && list.range) {
    const [start, end] = list.range;
    const indent = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
    const item = stringify([nodeOf(task)], { lineWidth: 0 })
      .split("\n")
      .map((line) => line && indent + line)
      .join(newline);
    const before = text.slice(0, end).replace(/[ \t]+$/, "");
    changed = before + (before.endsWith("\n") ? "" : newline) + item + text.slice(before.length);
  } else {
    if (hasTasks) list.add(nodeOf(task));
    else document.set("tasks", document.createNode([nodeOf(task)]));
    changed = asSaved(document.toString({ lineWidth: 0 }));
  }
  // Nothing is written that can't be read again.
  parseTasks(new TextEncoder().encode(changed), file);
  return changed;
}

/** A tool's result may hold any text. Without quotes, the reader would take some for slips of typing. */
function nodeOf(task: EvalTask): Node {
  const node = new Document().createNode(task);
  visit(node, {
    Scalar(role, scalar) {
      const odd = role === "key" ? /[^\w.-]/ : /^[\u00a0“”„‘’]|\u00a0$/;
      if (odd.test(String(scalar.value))) scalar.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return node;
}
