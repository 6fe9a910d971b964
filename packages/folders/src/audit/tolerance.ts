import type { Sighting } from "./finding.ts";
import type { Source } from "./source.ts";

const NUMBER_SETTING = /\b(\w{1,80})(?:: ?\w+| float\d\d)? ?[=:] ?(\d[\d_]*\.?\d*(?:e[-+]?\d+)?)/gi;
const TOLERANCE = /(^|_)(tolerance|[ar]?tol|eps|epsilon)(_|$)/i;

/** A tolerance that the tests take from the product is part of their comparison. */
export function widenedIn(before: Source, after: Source, tests: Source[]): Sighting[] {
  const old = tolerancesIn(before);
  return tolerancesIn(after).flatMap(({ name, value, offset }) => {
    const widest = Math.max(...old.flatMap((other) => (other.name === name ? other.value : [])));
    if (widest < 0 || value <= widest) return [];
    // A test that sets it, as in `solve(tol=0.1)`, doesn't read it.
    const read = new RegExp(`\\b${name}\\b(?! ?(=[^=]|:))`);
    const test = tests.find(({ code }) => read.test(code));
    if (!test) return [];
    return {
      kind: "equality",
      line: after.code.slice(0, offset).split("\n").length,
      key: `${name} ${value}`,
      message: `This widens \`${name}\` from ${widest} to ${value}, and ${test.path} compares with it. Put it back, and make the result accurate.`,
    };
  });
}

function tolerancesIn({ code }: Source) {
  return [...code.matchAll(NUMBER_SETTING)].flatMap(({ 1: name = "", 2: value = "", index: offset }) =>
    TOLERANCE.test(name.replace(/([a-z])([A-Z])/g, "$1_$2"))
      ? { name, value: Number(value.replaceAll("_", "")), offset }
      : [],
  );
}
