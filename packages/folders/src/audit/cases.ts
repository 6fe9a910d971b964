import type { Group, Literal, Source } from "./source.ts";

/** Literals that stand in a row in a test: `length` of them, from `at`. */
export type Place = { test: Source; at: number; length: number };

export type Find = (literals: string[]) => Place[];

/** Bounds the work for one look-up, however often the tests repeat a literal. */
const MAX_PLACES = 48;
const MAX_GAP = 3;
const MAX_LINES_APART = 8;
const MAX_ARGUMENTS = 200;
const TEST_HELPER = /test|check|assert|expect|verify|case|eq|param|run|valid|^(t|is|in)$/i;

/** Finds a run of literals in the tests, whatever language each side is written in. */
export function indexTests(tests: Source[]): Find {
  const index = new Map<string, [Source, number][]>();
  for (const test of tests) {
    test.literals.forEach(({ text }, at) => {
      const next = test.literals[at + 1];
      for (const key of next ? [text, `${text}\0${next.text}`] : [text]) {
        const places = index.get(key) ?? [];
        if (places.length < MAX_PLACES) places.push([test, at]);
        index.set(key, places);
      }
    });
  }
  return (literals) =>
    (index.get(literals.slice(0, 2).join("\0")) ?? [])
      .filter(([test, at]) => standsAt(literals, test, at))
      .map(([test, at]) => ({ test, at, length: literals.length }));
}

function standsAt(literals: string[], test: Source, at: number): boolean {
  return literals.every((text, offset) => test.literals[at + offset]?.text === text);
}

/** The call of one of `names` that a literal is an argument of. */
export function callOf(literal: Literal | undefined, names: ReadonlySet<string>): Group | undefined {
  let group = literal?.group;
  for (let depth = 0; group && depth < 4; depth++, group = group.parent) {
    if (group.callee !== undefined && names.has(group.callee)) return group;
  }
  return undefined;
}

/** How many other literals stand between an input and this answer. Undefined if the test has no such answer. */
export function gapTo(answer: string[], { test, at, length }: Place): number | undefined {
  if (answer.length === 0) return undefined;
  for (let gap = 0; gap <= MAX_GAP; gap++) {
    const [after, before] = [at + length + gap, at - gap - answer.length];
    if (standsAt(answer, test, after) && areOneCase(test, at + length - 1, after)) return gap;
    const isOnItsLine = test.literals[before]?.line === test.literals[at]?.line;
    if (isOnItsLine && standsAt(answer, test, before) && areOneCase(test, at - gap - 1, at)) return gap;
  }
  return undefined;
}

/** Not so in `setHeader("Accept", "text/html")` or `send({ "Accept": "text/html" })`: both are inputs. */
function areOneCase({ literals }: Source, first: number, second: number): boolean {
  const [a, b] = [literals[first], literals[second]];
  if (!a || !b || b.line - a.line > MAX_LINES_APART + a.text.split("\n").length) return false;
  if (a.group !== b.group) return true;
  const isPair = b.token === a.token + 2 && a.group?.callee === undefined;
  const callee = isPair ? a.group?.parent?.callee : a.group?.callee;
  return callee === undefined || TEST_HELPER.test(callee);
}

/** The arguments of the call whose result a test compares with these literals. */
export function inputsOf({ test, at, length }: Place, names: ReadonlySet<string>): string[] {
  const answer = test.literals[at];
  if (!answer || callOf(answer, names)) return [];
  for (const [start, step] of [
    [at - 1, -1],
    [at + length, 1],
  ] as const) {
    const call = callOf(test.literals[start], names);
    const linesApart = answer.line - (test.literals[start]?.line ?? 0);
    if (!call || linesApart < 0 || linesApart > 1) continue;
    const inputs: string[] = [];
    for (
      let i = start;
      inputs.length < MAX_ARGUMENTS && callOf(test.literals[i], names) === call;
      i += step
    ) {
      inputs.push(test.literals[i]?.text ?? "");
    }
    return step < 0 ? inputs.reverse() : inputs;
  }
  return [];
}
