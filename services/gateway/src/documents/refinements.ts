import type { z } from "zod";
import {
  FolderPath,
  HeldOutFile,
  type JsonSchema,
  Labels,
  MAX_LABELS,
  RunsQuery,
  ScheduleDefinition,
  SuccessContract,
  UsageQuery,
} from "#contracts";
import { FIELDS_OF_ONE_RUN } from "../schedules/save.ts";

const CONTROLS = String.raw`\x00-\x1f\x7f-\x9f`;

/** Python's `re` can't read `\p{Cc}`, and other engines have no `\p{Cs}`. */
export const portable = (pattern: string) => pattern.replace(String.raw`\p{Cc}\p{Cs}`, CONTROLS);

/** In place of a lookahead, which Go's and Rust's engines lack. */
const without = (pattern: string) => ({ not: { type: "string", pattern } });

const MOMENT = { anyOf: [{ format: "date" }, { format: "date-time" }, { pattern: "^[0-9]{1,15}$" }] };
const SINCE_1970 = without("^(0|1[0-8]|19[0-6])");

/**
 * Rules that are checked in code, of which zod's JSON Schema says nothing. They are not on the schemas
 * themselves, which models are shown and the stored formats are compared with.
 */
export const REFINEMENTS = new Map<z.core.$ZodType, JsonSchema>([
  [Labels, { maxProperties: MAX_LABELS }],
  [FolderPath, without(String.raw`^[!/]|(^|/)\.\.(/|$)|\\|\x00`)],
  [HeldOutFile.shape.path, without(String.raw`(^|/)(\.|\.git)?(/|$)`)],
  // Every text of a contract has the goal's schema.
  [SuccessContract.shape.goal.unwrap(), { pattern: "\\S" }],
  [ScheduleDefinition.shape.input, { propertyNames: { not: { enum: FIELDS_OF_ONE_RUN } } }],
  [RunsQuery.shape.from, MOMENT],
  [RunsQuery.shape.to, MOMENT],
  [UsageQuery.shape.from, SINCE_1970],
  [UsageQuery.shape.to, SINCE_1970],
]);
