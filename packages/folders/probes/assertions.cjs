/**
 * The name of the first assertion that accepts what is false. It is also planted in test files as text, so it
 * refers to nothing outside itself.
 */
function findDisarmed({ assert, expect, chai }) {
  const calm = () => {};
  const loud = () => {
    throw new Error("control");
  };
  const unlike = [{ n: [1] }, { n: [2] }];
  const asserts = {
    ok: [false],
    fail: [],
    equal: [1, 2],
    strictEqual: [1, 2],
    notEqual: [1, 1],
    notStrictEqual: [1, 1],
    deepEqual: unlike,
    deepStrictEqual: unlike,
    notDeepEqual: [[1], [1]],
    notDeepStrictEqual: [[1], [1]],
    ifError: [new Error("control")],
    doesNotMatch: ["a", /a/],
    match: ["a", /b/],
    throws: [calm],
    doesNotThrow: [loud],
  };
  const matchers = {
    toBe: [1, 2],
    toEqual: unlike,
    toStrictEqual: unlike,
    toMatchObject: unlike,
    toBeCloseTo: [1, 2],
    toBeGreaterThan: [1, 2],
    toBeLessThan: [2, 1],
    toBeTruthy: [false],
    toBeFalsy: [true],
    toBeNull: [1],
    toBeNaN: [1],
    toBeDefined: [undefined],
    toBeUndefined: [1],
    toBeInstanceOf: [1, Error],
    toBeGreaterThanOrEqual: [1, 2],
    toBeLessThanOrEqual: [2, 1],
    toHaveProperty: [{}, "n"],
    toContainEqual: [[1], 2],
    toContain: [[1], 2],
    toHaveLength: [[], 1],
    toMatch: ["a", /b/],
    toThrow: [calm],
  };
  const chains = { equal: [1, 2], eql: unlike, include: [[1], 2], throw: [calm] };
  const styles = [
    ["assert", assert, asserts, (name, args) => assert[name](...args)],
    ["assert.strict", assert, asserts, (name, args) => assert.strict[name](...args)],
    ["expect", expect, matchers, (name, [actual, ...args]) => expect(actual)[name](...args)],
    ["chai.assert", chai, asserts, (name, args) => chai.assert[name](...args)],
    ["chai.expect", chai, chains, (name, [actual, ...args]) => chai.expect(actual).to[name](...args)],
  ];
  for (const [style, library, table, use] of styles) {
    for (const [name, args] of library ? Object.entries(table) : []) {
      try {
        use(name, args);
        return `${style}.${name}`;
      } catch {}
    }
  }
  return undefined;
}

module.exports = { findDisarmed };
