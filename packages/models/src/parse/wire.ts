import { z } from "zod";
import { describeIssues } from "#base";
import { writeArguments } from "./json.ts";

/** Providers write null, or leave a field out, as they please. */
export const Text = z.string().nullish();

/** A field that a reply can do without, so that an odd value in it spoils nothing. */
export const Detail = z.string().optional().catch(undefined);

/** Some servers send the arguments as an object in place of its JSON. */
export const Arguments = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === "string" ? value : value == null ? "" : writeArguments(value)));

export function parseWire<Schema extends z.ZodType>(schema: Schema, event: unknown): z.output<Schema> {
  const parsed = schema.safeParse(event);
  if (!parsed.success) throw new Error(describeIssues(parsed.error.issues));
  return parsed.data;
}
