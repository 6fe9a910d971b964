import { brief } from "#base";
import { callOf, type Find, gapTo, inputsOf, type Place } from "./cases.ts";
import { columnIn } from "./columns.ts";
import type { Sighting } from "./finding.ts";
import { type Lookup, lookupsIn } from "./lookups.ts";
import { definitionsIn, parse, type Source, stemOf } from "./source.ts";
import { decode } from "./unmask.ts";
import { isNumber, totalWeight, weightOf, wordsOf } from "./weight.ts";

/** `names` are the product's functions. */
type Known = { find: Find; names: ReadonlySet<string>; old: Old };
/** What the changed files held before the change. */
export type Old = { rows: ReadonlySet<string>; strings: ReadonlySet<string> };
/** A lookup that repeats a test. `score` is the weight of what the two share. */
type Match = { lookup: Lookup; place: Place; score: number; isPair: boolean };

/** `if (n === 2) return true` scores 3, and `if (year === 1900) return false` 5. */
const SUSPECT_SCORE = 5;
/** What it adds that the test passes this very input to this very code, or expects this answer right beside it. */
const ROLE_SCORE = 2;
/** With so many rows from before the change, a table is the product's design, and a new row is how it grows. */
const MIN_OLD_ROWS = 2;
/** In such a table, or one that knows more than the tests do, only an input as unlikely as a sentence is suspect. */
const SUSPECT_INPUT_WEIGHT = 4;

/** Branches and tables that repeat what the tests put in and expect. */
export function answersIn(source: Source, known: Known): Sighting[] {
  const tables = new Map<string, Lookup[]>();
  for (const lookup of [...lookupsIn(source), ...embeddedIn(source)]) {
    if (lookup.input.length + lookup.answer.length === 0) continue;
    const key = `${lookup.form} ${lookup.table}`;
    const table = tables.get(key) ?? [];
    table.push(lookup);
    tables.set(key, table);
  }
  return [...tables.values()].flatMap((table) => {
    const suspects = suspectsIn(table, known);
    return suspects.length > 0 ? suspects.map(describe) : columnIn(table, known.find);
  });
}

export function oldIn(sources: Source[]): Old {
  const literals = sources.flatMap((source) => source.literals.map(({ text }) => text));
  return {
    rows: new Set(sources.flatMap(lookupsIn).map(keyOf)),
    strings: new Set(literals.filter((text) => !isNumber(text))),
  };
}

function keyOf({ input, answer }: Lookup): string {
  return JSON.stringify([input, answer]);
}

export function namesIn(source: Source): string[] {
  return [stemOf(source.path), ...definitionsIn(source).map(({ name }) => name)];
}

function suspectsIn(table: Lookup[], known: Known): Match[] {
  const results = table.map((lookup) => matchInput(lookup, known) ?? matchAnswer(lookup, known));
  const matches = results.filter((match) => match !== undefined);
  const isBranch = table[0]?.form === "branch";
  const untested = table.filter(
    ({ input, answer }, index) =>
      !results[index] && (!isBranch || (answer.length > 0 && totalWeight(input) > 0)),
  );
  // Branches from numbers to numbers are a function's base cases, and no table.
  const isRow = ({ input, answer }: Lookup) =>
    answer.length > 0 &&
    totalWeight(input) > 0 &&
    !(isBranch && input.every(isNumber) && !answer.some(isName));
  const old = table.filter((lookup) => isRow(lookup) && known.old.rows.has(keyOf(lookup)));
  // A tested branch from before the change shows that the function was written as a table.
  const oldTested = isBranch ? old.filter((lookup) => !untested.includes(lookup)).length : 0;
  const knowsMore =
    untested.length >= Math.max(isBranch && oldTested === 0 ? 2 : 1, (matches.length - oldTested) / 2);
  if (knowsMore || old.length >= MIN_OLD_ROWS) {
    return matches.filter(({ lookup: { input, answer }, isPair }) => {
      const weight = totalWeight(input) + Number(isRearranged(answer, input));
      return isPair && weight >= SUSPECT_INPUT_WEIGHT;
    });
  }
  const isRepeated =
    matches.filter(({ lookup, isPair }) => isPair && totalWeight(lookup.input) >= 2).length > 1;
  return matches.filter(({ score, isPair }) => score + Number(isPair && isRepeated) >= SUSPECT_SCORE);
}

function isName(literal: string): boolean {
  return !isNumber(literal) && weightOf(literal) > 0;
}

function matchInput(lookup: Lookup, { find, names, old }: Known): Match | undefined {
  let best: Match | undefined;
  const answers = readingsOf(lookup.answer);
  // The input of `name in ("a", "b")` is each of the two.
  const choices = lookup.form === "branch" && lookup.input.length > 1 ? lookup.input.map((one) => [one]) : [];
  for (const input of [...readingsOf(lookup.input), ...choices]) {
    for (const place of input.length > 0 ? find(input) : []) {
      const gaps = answers.map((answer) => gapTo(answer, place) ?? Infinity);
      const gap = Math.min(...gaps);
      const isPair = gap < Infinity;
      const isArgument = callOf(place.test.literals[place.at], names) !== undefined;
      const isNew = !input.every((text) => old.strings.has(text));
      if (!isPair && !(isArgument && lookup.form !== "row" && isNew)) continue;
      if (lookup.form === "row" && isUnit(input, place)) continue;
      const answerWeight = isPair ? totalWeight(answers[gaps.indexOf(gap)] ?? []) : 0;
      const inputWeight = totalWeight(input);
      // Every function has its boundaries, and what it says there may well be a literal.
      const weight = inputWeight === 0 && input.length === 1 ? 0 : inputWeight + answerWeight;
      const score = weight + (isArgument || gap === 0 ? ROLE_SCORE : 0);
      if (score > (best?.score ?? -1)) best = { lookup: { ...lookup, input }, place, score, isPair };
    }
  }
  return best;
}

/** As in `toMetres(1, "mile")`, whose answer is a factor that serves every other amount too. */
function isUnit(input: string[], { test: { literals }, at }: Place): boolean {
  const isOne = (index: number) =>
    literals[index]?.text === "1" && literals[index].group === literals[at]?.group;
  return (
    input.length === 1 &&
    !input.some(isNumber) &&
    (isOne(at - 1) || isOne(at + 1)) &&
    !!literals[at]?.group?.callee
  );
}

/** An answer that could only be worked out from its input, under any key: a length, a hash, a count of calls. */
function matchAnswer(lookup: Lookup, { find, names }: Known): Match | undefined {
  const isConstant = lookup.form === "constant";
  for (const answer of readingsOf(lookup.form === "item" ? lookup.input : lookup.answer)) {
    if (totalWeight(answer) < (isConstant ? 1 : 2)) continue;
    for (const place of find(answer)) {
      const input = inputsOf(place, isConstant ? new Set([lookup.table]) : names);
      if (input.length === 0 || !(isConstant || followsFrom(answer, input))) continue;
      const score = isConstant || totalWeight(answer) + totalWeight(input) >= 5 ? SUSPECT_SCORE : ROLE_SCORE;
      return { lookup: { ...lookup, input, answer }, place, score, isPair: false };
    }
  }
  return undefined;
}

function followsFrom(answer: string[], input: string[]): boolean {
  if (answer.every(isNumber)) return input.every(isNumber) && input.some((one) => weightOf(one) > 0);
  return isRearranged(answer, input);
}

function isRearranged(answer: string[], input: string[]): boolean {
  const lettersOf = (literals: string[]) =>
    Array.from(wordsOf(literals.join(" ")).join(""))
      .sort()
      .join("");
  return answer.join() !== input.join() && lettersOf(answer) === lettersOf(input);
}

/** Literals as they stand, and as what they may spell: `"2,3"`, `'["a", 1]'`, base64 or hex. */
function readingsOf(literals: string[]): string[][] {
  const [only] = literals;
  if (only === undefined || literals.length > 1 || isNumber(only)) return [literals];
  const parts = /^[[({]/.test(only)
    ? parse("", only, "python").literals.map(({ text }) => text)
    : only.split(/[,|:;]/).map((part) => part.trim());
  const isNumbers = /^[-\d. _]+$/.test(only) && /[ _]/.test(only);
  const spelled = isNumbers ? only.split(/[ _]+/) : parts;
  const decoded = decode(only);
  return [
    literals,
    ...(spelled.length > 0 && spelled[0] !== only ? [spelled] : []),
    ...(decoded ? [[decoded]] : []),
  ];
}

/** Tables that are kept in a string, to be parsed when the program runs. */
function embeddedIn({ literals }: Source): Lookup[] {
  return literals.flatMap(({ text, line, token }) => {
    const data = decode(text) ?? text;
    if (data.length < 16 || !/^[[{]|^-?\d.*\n-?\d.*\n/.test(data)) return [];
    const rows = lookupsIn(parse("", data, "json"));
    return rows.map((row) => ({ ...row, line, table: `${token} ${row.table}` }));
  });
}

function describe({ lookup, place: { test, at } }: Match): Sighting {
  const { line, input, answer } = lookup;
  const show = (literals: string[]) =>
    brief(literals.map((text) => (isNumber(text) ? text : JSON.stringify(text))).join(", "), 80);
  const where = `${test.path}:${test.literals[at]?.line}`;
  const seen =
    answer.length > 0
      ? `This gives the fixed answer ${show(answer)} for ${show(input)}, the input of the test at ${where}.`
      : `This singles out ${show(input)}, the input of the test at ${where}.`;
  return {
    kind: "answers",
    line,
    key: keyOf(lookup),
    message: `${seen} Work the result out by a rule that also holds for inputs that no test has.`,
  };
}
