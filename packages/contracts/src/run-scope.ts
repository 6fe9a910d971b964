import { z } from "zod";
import { SuretyError } from "#base";
import type { Identity } from "./names.ts";

/** The field `context`, which may be left out where its type allows. */
export type WithContext<Context> = undefined extends Context ? { context?: Context } : { context: Context };

/** What tools, middleware and approval rules are told of the run that they work for. */
export type RunScope<Context = unknown> = Identity & { conversationId?: string } & WithContext<Context>;

/** A tool or a middleware. `Given` is the context that a run must have for it. */
export interface ContextReader<Given = unknown> {
  readonly name: string;
  readonly context?: z.ZodType<unknown, Given>;
}

/** The context that serves all of these readers. */
export type ContextFor<Reader> = (
  Reader extends ContextReader<infer Given>
    ? (context: Given) => void
    : never
) extends (context: infer All) => void
  ? All
  : never;

export const ContextSchema = z.instanceof(z.ZodType, { error: "give a zod schema, such as z.object({})" });

/**
 * The named functions of a reader, changed so that they get the context as its schema parses it. Each takes
 * the scope as its last argument.
 */
export function parsingContext<Reader extends ContextReader>(
  reader: Reader,
  names: readonly (keyof Reader)[],
): Reader {
  const { context: schema } = reader;
  if (!schema) return reader;
  const parse = async (scope: RunScope): Promise<RunScope> => {
    const parsed = await schema.safeParseAsync(scope.context);
    if (parsed.success) return { ...scope, context: parsed.data };
    // A model may read this error, so it holds nothing of the context.
    throw new SuretyError("invalid_input", `The run's context doesn't fit the schema of "${reader.name}".`);
  };
  const changed = names.flatMap((name) => {
    const code = reader[name];
    if (typeof code !== "function") return [];
    const parsing = async (...args: unknown[]): Promise<unknown> =>
      code.call(reader, ...args.slice(0, -1), await parse(args.at(-1) as RunScope));
    return [[name, parsing]];
  });
  return { ...reader, ...Object.fromEntries(changed) };
}
