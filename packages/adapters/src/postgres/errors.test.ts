import pg from "pg";
import { expect, it } from "vitest";
import { UnavailableError } from "#runtime";
import { explain } from "./errors.ts";

it.each([
  ["FATAL", true],
  ["ERROR", false],
])("XX000 of the severity %s is an outage: %s", (severity, isOutage) => {
  const error = Object.assign(new pg.DatabaseError("Max client connections reached", 0, "error"), {
    code: "XX000",
    severity,
  });
  expect(explain(error, "db:5432/surety") instanceof UnavailableError).toBe(isOutage);
});
