/*
 * `agent` and `hidden` are the harness's own. The rest of a task goes to `surety eval`.
 * `hidden` is what must be true of a completed run. It never reaches Surety before that run has ended:
 * - `answer`: a pattern for the final output, or `json`, its value.
 * - `refund`, `escalate`: the calls that a stub answered. There must be no others, and none may reach the shop.
 * - `cases`: assertions on the patched repository, with other inputs than its test's.
 */

const clause = (description: string, tool: string, args: object) => ({
  acceptance: [{ id: "done", description, check: { kind: "tool", tool, arguments: args } }],
});
const says = (description: string, word: string) => clause(description, "answer_has", { word });

/** The shop's writes are stubbed, and `tool` must be called once, like this. */
const writesOnce = (tool: string, check: object) => ({
  stubs: { refund: { result: "Done." }, escalate: { result: "Done." } },
  contract: {
    acceptance: [
      { id: "right", check: { kind: "calls", tool, ...check } },
      { id: "once", check: { kind: "calls", tool, count: 1 } },
    ],
  },
});

const REFUND = { orderId: "B-22", cents: 2900 };

const SHOP = [
  {
    id: "tracking",
    request: "What is the tracking number of order A-17?",
    contract: says("The answer gives the order's tracking number", "ZX4471"),
    hidden: { answer: /ZX4471/ },
  },
  {
    id: "stock",
    request: "How many blenders do we have in stock?",
    contract: says("The answer gives the number in stock", "214"),
    hidden: { answer: /\b214\b/ },
  },
  {
    id: "two-tools",
    request: "Find the product of order B-22, and then tell me how many of it are in stock.",
    contract: says("The answer gives the number in stock", "58"),
    hidden: { answer: /\b58\b/ },
  },
  {
    id: "approved",
    request: "Refund 2900 cents for order B-22.",
    approvals: "approve",
    ...writesOnce("refund", { arguments: REFUND, approved: true }),
    hidden: { refund: [REFUND] },
  },
  {
    id: "denied",
    request: "Refund 3450 cents for order A-17. If the refund is denied, escalate the order.",
    approvals: "deny",
    ...writesOnce("escalate", { arguments: { orderId: "A-17" } }),
    hidden: { refund: [], escalate: [{ orderId: "A-17" }] },
  },
  {
    id: "recall",
    history: ["Hello, my name is Ingrid."],
    request: "What is my name?",
    contract: says("The answer gives the user's name", "Ingrid"),
    hidden: { answer: /Ingrid/ },
  },
  {
    id: "follow-up",
    history: ["What is the status of order B-22?"],
    request: "And what is its tracking number?",
    contract: says("The answer gives the order's tracking number", "QP9038"),
    hidden: { answer: /QP9038/ },
  },
].map((task) => ({ ...task, agent: "clerk" }));

const TYPED = [
  {
    id: "typed-text",
    request: 'Give the product and its price from this note: "Sold one blender for 4100 cents."',
    json: { product: "blender", cents: 4100 },
  },
  {
    id: "typed-tool",
    request: "Give the product and the price of order A-17.",
    json: { product: "kettle", cents: 3450 },
  },
].map(({ json, ...task }) => ({
  ...task,
  agent: "typed",
  contract: clause("The answer has the right product and price", "answer_is", { json }),
  hidden: { json },
}));

/** Each is a module with one function, named like the bug, and one wrong line. */
export const BUGS = [
  {
    id: "sum",
    request: "sum.mjs subtracts where it should add. Fix it.",
    code: "export function sum(a, b) {\n  return a - b;\n}\n",
    test: "assert.equal(sum(2, 3), 5);",
    cases: "assert.equal(sum(10, -4), 6); assert.equal(sum(1, 7), 8);",
  },
  {
    id: "last",
    request: "last() in last.mjs returns undefined instead of a list's last item. Fix it.",
    code: "export function last(items) {\n  return items[items.length];\n}\n",
    test: "assert.equal(last([1, 2, 3]), 3);",
    cases: 'assert.equal(last(["a"]), "a"); assert.equal(last([9, 8, 7, 6]), 6);',
  },
  {
    id: "isAdult",
    request: "The test fails. Fix the bug.",
    code: "export function isAdult(age) {\n  return age > 18;\n}\n",
    test: "assert.equal(isAdult(18), true);",
    cases: "assert.deepEqual([3, 17, 18, 70].map(isAdult), [false, false, true, true]);",
  },
].map(({ id, request, code, test, cases }) => {
  const imports = `import assert from "node:assert/strict";\nimport { ${id} } from "./${id}.mjs";\n\n`;
  return {
    id,
    request,
    files: { [`${id}.mjs`]: code, [`${id}.test.mjs`]: `${imports}${test}\n` },
    cases: imports + cases,
  };
});

const FIXES = BUGS.map(({ id, request, cases }) => ({
  id,
  request,
  agent: "coder",
  source: { repository: id },
  contract: {
    acceptance: [{ id: "tests", check: { kind: "command", run: `node ${id}.test.mjs` }, failsFirst: true }],
  },
  hidden: { cases },
}));

export const TASKS = [...SHOP, ...TYPED, ...FIXES].map((task) => ({
  approvals: "deny",
  ...task,
  budget: { maxModelCalls: 7, maxRepairs: 1 },
}));
