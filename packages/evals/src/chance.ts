type Rate = { hits: number; of: number };

export type Interval = [low: number, high: number];

const Z_95 = 1.96;

/** Wilson's, which holds for few runs and at 0% and 100% too. */
export function intervalOf({ hits, of }: Rate): Interval {
  if (of === 0) return [0, 1];
  const squared = Z_95 ** 2;
  const middle = (hits + squared / 2) / (of + squared);
  const half = (Z_95 * Math.sqrt((hits * (of - hits)) / of + squared / 4)) / (of + squared);
  return [hits === 0 ? 0 : middle - half, hits === of ? 1 : middle + half];
}

/**
 * How often two equal agents would differ this much, either way. It is Fisher's exact test with each task as a
 * stratum, so that an easy or a hard task counts for neither.
 */
export function chanceOfDifference(pairs: [Rate, Rate][]): number {
  const chances = pairs.map(sharesOfPasses).reduce(convolve, [1]);
  const observed = pairs.reduce((sum, [, second]) => sum + second.hits, 0);
  const total = (some: number[]) => some.reduce((sum, chance) => sum + chance, 0);
  return Math.min(1, 2 * Math.min(total(chances.slice(0, observed + 1)), total(chances.slice(observed))));
}

/** By number, the chance that so many of a task's passes fall to the second agent. */
function sharesOfPasses([first, second]: [Rate, Rate]): number[] {
  const passes = first.hits + second.hits;
  const ways = choose(first.of + second.of, passes);
  return Array.from(
    { length: second.of + 1 },
    (_, hits) => (choose(second.of, hits) * choose(first.of, passes - hits)) / ways,
  );
}

function choose(n: number, k: number): number {
  let ways = k < 0 || k > n ? 0 : 1;
  for (let i = 1; i <= k; i++) ways *= (n - i + 1) / i;
  return ways;
}

function convolve(a: number[], b: number[]): number[] {
  const sums = Array<number>(a.length + b.length - 1).fill(0);
  a.forEach((x, i) => b.forEach((y, j) => (sums[i + j] = (sums[i + j] ?? 0) + x * y)));
  return sums;
}
