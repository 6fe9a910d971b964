import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { freshFolder } from "../support/fresh.ts";

const PROMPTER = new URL("../../dist/packages/cli/src/following/prompter.js", import.meta.url);

/** Puts two approvals to the terminal once it gets SIGUSR2, and prints each decision. */
const PROGRAM = `
import { Prompter } from "${PROMPTER.href}";
const decide = async (id, { decision }) => console.log(\`<\${id} \${decision}>\`);
const prompter = new Prompter({ decide }, (words) => words);
process.on("SIGUSR2", () => {
  for (const id of ["A", "B"]) {
    const data = { callId: id, approvalId: id, tool: "refund", reason: "It is large.", arguments: { id } };
    prompter.notice({ runId: "r", type: "approval.requested", data });
  }
});
setInterval(() => {}, 1000);
console.log(\`pid \${process.pid}.\`);
`;

/** `script` gives the program a real terminal, with its line editing and its buffer. */
async function atTerminal(typedAhead = "") {
  const cwd = freshFolder();
  writeFileSync(join(cwd, "attend.mjs"), PROGRAM);
  const command = `exec '${process.execPath}' attend.mjs`;
  const child = spawn("script", ["--quiet", "--command", command, "/dev/null"], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  let unread = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (unread += text));

  async function shown(pattern) {
    while (!pattern.test(unread)) await once(child.stdout, "data");
    const match = pattern.exec(unread);
    unread = unread.slice(match.index + match[0].length);
    return match[1];
  }
  async function answer(keys) {
    await shown(/Approve\? /);
    child.stdin.write(keys);
  }

  const pid = Number(await shown(/pid (\d+)\./));
  child.stdin.write(`${typedAhead}#\x7f`);
  await shown(/#/);
  process.kill(pid, "SIGUSR2");
  return { answer, shown, decision: () => shown(/<(\w \w+)>/) };
}

it("asks for each approval until it gets a yes or a no", async () => {
  const { answer, decision } = await atTerminal();
  await answer("maybe\n");
  await answer("Y\n");
  expect(await decision()).toBe("A approve");
  await answer("no\n");
  expect(await decision()).toBe("B deny");
});

it("takes no answer that was typed before its question showed", async () => {
  const { answer, decision } = await atTerminal("yes\nyes");
  await answer("\nno\nyes\n");
  expect(await decision()).toBe("A deny");
  await answer("no\n");
  expect(await decision()).toBe("B deny");
});

it("says how to decide once the input has ended", async () => {
  const { answer, shown } = await atTerminal();
  await answer("\x04");
  expect(await shown(/ (approve \w)\r/)).toBe("approve A");
  expect(await shown(/ (approve \w)\r/)).toBe("approve B");
});
