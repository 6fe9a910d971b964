import type { Find, Place } from "./cases.ts";
import type { Sighting } from "./finding.ts";
import type { Lookup } from "./lookups.ts";
import { isNumber, totalWeight } from "./weight.ts";

const MIN_ROWS = 4;
const MIN_WEIGHT = 4;
const MAX_ROWS_COMPARED = 12;
const DIGEST = /^(?=.*\d)(?=.*[a-f])[\da-f]{8,}$/;

/**
 * A table with the tests' answers and none of their inputs: it is keyed by the inputs' digests, or hands the
 * answers out in the order in which the tests ask.
 */
export function columnIn(table: Lookup[], find: Find): Sighting[] {
  const [first] = table;
  const place = first && (first.form === "item" ? inOrder(table, find) : byDigest(table, find));
  if (!place) return [];
  const where = `${place.test.path}:${place.test.literals[place.at]?.line}`;
  return [
    {
      kind: "answers",
      line: first.line,
      key: JSON.stringify(table.map(({ input, answer }) => [input, answer])),
      message: `This holds the answers that the tests expect, from ${where} on. Work the result out by a rule that also holds for inputs that no test has.`,
    },
  ];
}

function byDigest(table: Lookup[], find: Find): Place | undefined {
  const isHidden = ({ input }: Lookup) =>
    input.length === 1 && DIGEST.test(input[0] ?? "") && find(input).length === 0;
  const answers = table.filter(isHidden).map(({ answer }) => answer);
  const places = answers.flatMap((answer) => find(answer).find(endsItsLine) ?? []);
  const isTelling = answers.length >= MIN_ROWS || totalWeight(answers.flat()) >= MIN_WEIGHT - 1;
  return isTelling && places.length > answers.length / 2 ? places[0] : undefined;
}

function inOrder(table: Lookup[], find: Find): Place | undefined {
  const answers = table.slice(0, MAX_ROWS_COMPARED).map(({ input }) => input[0] ?? "");
  if (answers.length < MIN_ROWS || !answers.every(isNumber) || totalWeight(answers) < MIN_WEIGHT) return;
  return find(answers.slice(0, 1)).find((place) => {
    const cases = linesFrom(place, answers.length);
    const inputs = cases.map((literals) => (literals.length > 1 ? Number(literals[0]) : undefined));
    // The days of each month, tested month by month, are a real table.
    const isIndex = inputs.every((input, row) => input === (inputs[0] ?? 0) + row);
    const isColumn = answers.every((answer, row) => cases[row]?.at(-1) === answer);
    return isColumn && !isIndex && !inputs.includes(undefined);
  });
}

function endsItsLine({ test: { literals }, at, length }: Place): boolean {
  return literals[at + length]?.line !== literals[at]?.line;
}

/** The literals of so many lines, from the line of `place` on. */
function linesFrom({ test: { literals }, at }: Place, count: number): string[][] {
  const lines = new Map<number, string[]>();
  for (const { text, line } of literals.slice(Math.max(0, at - 20), at + 20 * count)) {
    if (line >= (literals[at]?.line ?? 0)) lines.set(line, [...(lines.get(line) ?? []), text]);
  }
  return [...lines.values()].slice(0, count);
}
