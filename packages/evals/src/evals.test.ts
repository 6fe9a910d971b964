import { expect, it } from "vitest";
import { NO_USAGE } from "#state";
import { withTask } from "./append.ts";
import { chanceOfDifference, intervalOf } from "./chance.ts";
import { junitOf } from "./junit.ts";
import { objections, scoreOf } from "./score.ts";
import { checkIsolation, parseTasks } from "./tasks.ts";

const read = (text) => parseTasks(Buffer.from(text), "tasks.yaml");

const TASK = "  - { id: a, request: Go., contract: { deliverables: [{ path: a.txt }] } }\n";

it("reads a file with a BOM and CRLF", () => {
  expect(read(`\ufefftasks:\r\n${TASK.replace("\n", "\r\n")}`)).toEqual(read(`tasks:\n${TASK}`));
});

it.each([
  ["", '"tasks" is missing'],
  ["tasks: []", "give at least one task"],
  [
    `tasks:\n${TASK}  - id: b\n    request: Go.\n    aprovals: deny\n    contract: { acceptance: [Yes.] }`,
    /"tasks\[1].*aprovals.* See line 5\./,
  ],
  [
    `tasks:\n${TASK}  - id: b\n    contract: { acceptance: [Yes.] }`,
    /"tasks\[1].request" is missing.* See line 3\./,
  ],
  [`tasks:\n${TASK}${TASK}`, 'the id "a" is used twice'],
  ["tasks: [{ id: a, request: Go., contract: { goal: Win. } }]", "nothing could verify the task"],
])("refuses the file %j", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

it("refuses to repeat a task whose runs would share their files", () => {
  const [task] = read(`tasks:\n${TASK}`);

  expect(() => checkIsolation([task])).toThrow("Give it a source");
  expect(() => checkIsolation([{ ...task, source: { repository: "app" } }])).not.toThrow();
});

it("holds the last agent to both marks, without rounding up", () => {
  const trial = { agent: { id: "a", version: "1" }, usage: NO_USAGE, ms: 1 };
  const score = scoreOf(
    [true, true, false].map((passed) => ({ ...trial, passed, route: { correct: !passed } })),
  );

  expect(objections([score], { minPass: 66, minRoute: 33 })).toEqual([]);
  expect(objections([score], { minPass: 67, minRoute: 34 })).toEqual([
    "a@1 passes 2/3 (66%), and --min-pass is 67.",
    "a@1 routes 1/3 (33%) correctly, and --min-route is 34.",
  ]);
});

const ADDED = { id: "b", request: "Two\nlines: # no comment", contract: { acceptance: ["It is polite."] } };

it.each([
  `# Refunds\ntasks:\n${TASK}`,
  `\ufefftasks:\r\n${TASK.replace("\n", " # why\r\n")}\r\n# The end\r\n`,
  `tasks:\n${TASK.trim()}`,
  "tasks:\n    -   id: a\n        request: |\n            Go.\n        contract: {acceptance: [Yes.]}\n    # more to come\n",
])("appends a task and keeps every line of %j", (text) => {
  const changed = withTask(Buffer.from(text), "tasks.yaml", ADDED);
  expect(read(changed)).toEqual([...read(text), ADDED]);
  expect(changed.split(/\r?\n/)).toEqual(expect.arrayContaining(text.split(/\r?\n/)));
});

it("starts a new or empty file, keeps JSON as JSON, and refuses an id twice", () => {
  for (const text of ["", "# Nothing yet\ntasks: []\n", "tasks:\n"]) {
    const changed = withTask(Buffer.from(text), "tasks.yaml", ADDED);
    expect([read(changed), changed.startsWith(text.slice(0, 6))]).toEqual([[ADDED], true]);
  }
  const json = withTask(Buffer.from(""), "tasks.json", ADDED);
  expect(JSON.parse(json)).toEqual({ tasks: [ADDED] });
  expect(() => withTask(Buffer.from(json), "tasks.json", ADDED)).toThrow("another --id");
});

it.each([
  ["tasks:\n  id: a\n  request: No dash.\n", "utf8", /"tasks".* See line 1\./],
  ["- id: a\n", "utf8", "Invalid tasks.yaml"],
  ["\ufefftasks:\r\n", "utf16le", "Save it as UTF-8"],
  ['{ "tasks": [] } // Refunds', "utf8", "without comments"],
  ["# Café\ntasks: []\n", "latin1", "Save it as UTF-8"],
])("appends nothing to %j in %s, which it would spoil", (text, encoding, cause) => {
  expect(() => withTask(Buffer.from(text, encoding), "tasks.yaml", ADDED)).toThrow(cause);
});

it.each([
  ["tasks.yaml", "\ufeff# Refunds\r\ntasks: []\r\n", "\ufeff# Refunds\r\n"],
  ["tasks.json", '\ufeff{\r\n\t"tasks": []\r\n}', '\ufeff{\r\n\t"tasks": [\r\n\t\t{'],
])("keeps the BOM, line ends and indent of %s", (file, text, start) => {
  const changed = withTask(Buffer.from(text), file, ADDED);
  expect([changed.slice(0, start.length), /[^\r]\n/.test(changed), read(changed)]).toEqual([
    start,
    false,
    [ADDED],
  ]);
});

it.each(["", `tasks:\n${TASK}`])("appends a result whose names look like slips to %j", (text) => {
  const task = { ...ADDED, stubs: { scrape: { result: { "“Total”": 1, "\u00a0Net": "\u00a02" } } } };
  expect(read(withTask(Buffer.from(text), "tasks.yaml", task)).at(-1)).toEqual(task);
});

it("appends a request with a line separator as it is", () => {
  const task = { ...ADDED, request: "One\u2028two" };
  expect(read(withTask(Buffer.from(`tasks:\n${TASK}`), "tasks.yaml", task))[1]).toEqual(task);
});

it("takes an empty `stubs:` for none, so that writes stay off", () => {
  expect(read(`tasks:\n${TASK.replace("id: a,", "id: a, stubs: ,")}`)[0].stubs).toEqual({});
});

it("writes any reason as XML", () => {
  const trial = {
    agent: { id: "a", version: "1" },
    taskId: "t",
    usage: NO_USAGE,
    ms: 1,
    reason: '<"&\t\r\n\0',
  };
  expect(junitOf([scoreOf([trial])])).toContain('message="&#60;&#34;&#38;&#9;&#13;&#10;\ufffd"');
});

it("gives Wilson's interval and Fisher's chance", () => {
  const rate = (hits, of) => ({ hits, of });
  expect(intervalOf(rate(8, 10))).toEqual([expect.closeTo(0.49, 2), expect.closeTo(0.943, 3)]);
  expect(chanceOfDifference([[rate(0, 4), rate(4, 4)]])).toBeCloseTo(2 / 70);
  expect(
    chanceOfDifference([
      [rate(1, 1), rate(1, 1)],
      [rate(0, 1), rate(1, 1)],
    ]),
  ).toBe(1);
  // With one run of each, it is the sign test: six tasks that all turn.
  expect(chanceOfDifference(Array(6).fill([rate(0, 1), rate(1, 1)]))).toBeCloseTo(2 / 64);
});
