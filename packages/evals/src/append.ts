import { isSeq, parseDocument, stringify } from "yaml";
import { SuretyError } from "#base";
import { type EvalTask, parseTasks } from "./tasks.ts";

/** The file with one more task. What was there stays byte for byte, unless its list is written in brackets. */
export function withTask(content: Uint8Array, file: string, task: EvalTask): string {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(content);
  const document = parseDocument(text);
  const list = document.get("tasks", true);
  const hasTasks = isSeq(list) && list.items.length > 0;
  if ((hasTasks || document.errors[0]) && parseTasks(content, file).some(({ id }) => id === task.id))
    throw new SuretyError(
      "invalid_input",
      `${file} has a task "${task.id}" already. Give this one another --id.`,
    );

  let changed: string;
  if (/\.json$/i.test(file)) {
    changed = `${JSON.stringify({ ...document.toJS(), tasks: [...(hasTasks ? list.toJSON() : []), task] }, null, 2)}\n`;
  } else if (hasTasks && !list.flow && list.range) {
    const [start, end] = list.range;
    const indent = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    const item = stringify([task], { lineWidth: 0 })
      .replace(/^(?=.)/gm, indent)
      .replaceAll("\n", newline);
    const before = text.slice(0, end).replace(/[ \t]+$/, "");
    changed = before + (before.endsWith("\n") ? "" : newline) + item + text.slice(before.length);
  } else {
    if (hasTasks) list.add(document.createNode(task));
    else document.set("tasks", document.createNode([task]));
    changed = document.toString({ lineWidth: 0 });
  }
  // Nothing is written that can't be read again.
  parseTasks(new TextEncoder().encode(changed), file);
  return changed;
}
