import { isSeq, parseDocument, stringify } from "yaml";
import { z } from "zod";
import { parseDocument as parseFile, SuretyError } from "#base";
import { type EvalTask, parseTasks } from "./tasks.ts";

const BOM = "\ufeff";

const StartedFile = z.strictObject({ tasks: z.array(z.unknown()).optional() });

/** The file with one more task. What was there stays byte for byte, unless its list is written in brackets. */
export function withTask(content: Uint8Array, file: string, task: EvalTask): string {
  // Whatever else the file holds would be overwritten, or garbled.
  parseFile(StartedFile, content, file);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(content);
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
    const item = stringify([task], { lineWidth: 0 })
      .split("\n")
      .map((line) => line && indent + line)
      .join(newline);
    const before = text.slice(0, end).replace(/[ \t]+$/, "");
    changed = before + (before.endsWith("\n") ? "" : newline) + item + text.slice(before.length);
  } else {
    if (hasTasks) list.add(document.createNode(task));
    else document.set("tasks", document.createNode([task]));
    changed = asSaved(document.toString({ lineWidth: 0 }));
  }
  // Nothing is written that can't be read again.
  parseTasks(new TextEncoder().encode(changed), file);
  return changed;
}
