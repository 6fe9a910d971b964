import type { z } from "zod";
import { count } from "./format.ts";

/** A form shows it at the field of this name, or else above its buttons. */
export class FieldError extends Error {
  readonly field: string | undefined;

  constructor(field: string | undefined, message: string) {
    super(message);
    this.field = field;
  }
}

/** Holds a value to the schema that the gateway will, so that a mistake is told at its field and in words. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, field?: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new FieldError(field, error.issues.slice(0, 1).map(inWords).join());
}

function inWords(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.expected === "int" ? "Give a whole number." : `Give a ${issue.expected}.`;
    case "invalid_union":
      return issue.errors[0]?.[0] ? inWords(issue.errors[0][0]) : "Give another value.";
    case "too_small":
      return issue.origin === "string" ? "Give some text." : `Give ${issue.minimum} or more.`;
    case "too_big":
      return `Give at most ${count(Number(issue.maximum))}${issue.origin === "string" ? " characters" : ""}.`;
    default:
      return `${issue.message.charAt(0).toUpperCase()}${issue.message.slice(1).replace(/\.$/, "")}.`;
  }
}

/** A field that is left blank is absent. */
export const given = (text: string) => text.trim() || undefined;
