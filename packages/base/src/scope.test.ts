import fc from "fast-check";
import { expect, it } from "vitest";
import { matcher, scopesOverlap } from "./scope.ts";

it("takes a folder's name, however it is typed, for all that is in it", () => {
  for (const glob of ["src", "src/", "./src", "src/**"]) {
    expect(["src/a.ts", "src/.hidden/b", "src/line\nbreak", "src2/a.ts"].map(matcher([glob]))).toEqual([
      true,
      true,
      true,
      false,
    ]);
  }
});

it("never calls two scopes apart that share a path", () => {
  const joined = (...names) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
  const glob = joined("a", "b", "ab", "*", "**", "a*", "{a,b}");
  const holds = (first, second, path) =>
    scopesOverlap([first], [second]) || !(matcher([first])(path) && matcher([second])(path));

  fc.assert(fc.property(glob, glob, joined("a", "b", "ab"), holds), { seed: 1, numRuns: 3000 });
  expect(scopesOverlap(["a/**"], ["ab/*.ts"])).toBe(false);
});
