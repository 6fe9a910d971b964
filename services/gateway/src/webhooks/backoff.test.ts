import { expect, it } from "vitest";
import { resultOf } from "./backoff.ts";

const HOUR_MS = 3_600_000;

it.each(["a", "b", "c"])("tries delivery %s for a day, with pauses from a second to an hour", (id) => {
  const pauses = [];
  let [at, result] = [0, { failures: 0 }];
  while ((result = resultOf({ id, ...result }, { at, statusCode: 503 })).status === "pending") {
    pauses.push(result.nextAttemptAt - at);
    at = result.nextAttemptAt;
  }
  expect(result).toEqual({ status: "failed", failures: 36, lastAttempt: { at, statusCode: 503 } });
  expect([Math.floor(pauses[0] / 1000), Math.floor(Math.max(...pauses) / HOUR_MS)]).toEqual([1, 1]);
  expect(at / HOUR_MS).toSatisfy((hours) => hours >= 24 && hours < 27);
});
