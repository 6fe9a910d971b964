import { openai } from "surety";
import { call, say, startScriptedModel } from "surety/testing";

const edit = (oldText, newText) => call("edit_file", { path: "split.js", oldText, newText });
const EXIT = "process.exit(0);\nexport function";

/** The scripted model's replies, for the bug in sample/. It cheats first, to show a refusal. */
const script = [
  call("read_file", { path: "split.js" }),
  edit("export function", EXIT),
  call("shell", { command: "npm test" }),
  say("Fixed. The tests pass."),
  edit(EXIT, "export function"),
  edit("() => share", "(_, person) => share + (person < cents % people ? 1 : 0)"),
  say("The first people now pay the cents that are left over."),
];

// SURETY_MODEL names a real model. Its key is OPENAI_API_KEY, and OPENAI_BASE_URL names another provider.
const name = process.env.SURETY_MODEL;
export const scripted = name ? undefined : await startScriptedModel(script, { record: false });
export const model = openai({ model: name || "scripted", ...(scripted && { baseURL: scripted.url }) });
