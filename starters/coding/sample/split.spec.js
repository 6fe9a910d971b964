import assert from "node:assert/strict";
import { it } from "node:test";
import { split } from "./split.js";

await it("splits evenly", () => assert.deepEqual(split(900, 3), [300, 300, 300]));
await it("loses no cent", () => assert.deepEqual(split(1000, 3), [334, 333, 333]));
