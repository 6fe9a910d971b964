import assert from "node:assert/strict";
import { it } from "node:test";
import { split } from "./split.js";

await it("spreads several cents", () => assert.deepEqual(split(10, 4), [3, 3, 2, 2]));
