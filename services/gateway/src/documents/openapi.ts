import { z } from "zod";
import { Label, Problem, ScheduleId } from "#contracts";
import { PARAMETERS, parametersOf, type Reply, type Route } from "../http/route.ts";
import { ROUTES } from "../routes/index.ts";
import { Components } from "./schemas.ts";

/** The router lets any schedule's id through, so that creating one can say what is wrong with it. */
const PATH_PARAMETERS = { ...PARAMETERS, scheduleId: ScheduleId };

export function openApi() {
  const components = new Components("#/components/schemas/");
  const paths: Record<string, Record<string, object>> = {};
  for (const route of ROUTES) (paths[route.path] ??= {})[route.method] = operationOf(route, components);
  const problem = {
    description: "A refusal. 429 and 503 come with Retry-After.",
    content: { "application/problem+json": { schema: components.of(Problem) } },
  };
  return {
    openapi: "3.1.0",
    info: {
      title: "Surety",
      version: "1",
      description:
        "Field names are also accepted in snake_case, and null or an empty query parameter counts as absent. A JSON body may have any Content-Type. The operator's key acts in the workspace that the header Surety-Workspace names.",
    },
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer" } },
      responses: { Problem: problem },
      schemas: components.schemas,
    },
  };
}

function operationOf(route: Route, components: Components) {
  const { name, summary, query, replies } = route;
  const body = route.body ?? route.reads;
  const contentOf = ({ json, other }: Omit<Reply, "description">) => ({
    ...(json && { "application/json": { schema: components.of(json) } }),
    ...(other && { [other]: {} }),
  });
  const parameter = (place: "path" | "query", [name, schema]: [string, z.ZodType]) => ({
    name,
    in: place,
    required: place === "path",
    ...(place === "query" && { allowEmptyValue: true }),
    schema: components.of(schema),
  });
  return {
    operationId: name,
    summary,
    description: accessOf(route),
    parameters: [
      ...parametersOf(route).map((name) => parameter("path", [name, PATH_PARAMETERS[name]])),
      ...Object.entries<z.ZodType>(query instanceof z.ZodObject ? query.shape : {}).map((field) =>
        parameter("query", asWritten(field)),
      ),
    ],
    ...(body && {
      requestBody: {
        required: body !== "bytes" && !body.safeParse({}).success,
        content: contentOf(body === "bytes" ? { other: "*/*" } : { json: body }),
      },
    }),
    responses: {
      ...Object.fromEntries(
        Object.entries(replies).map(([status, reply]) => [
          status,
          { description: reply.description, content: contentOf(reply) },
        ]),
      ),
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

/** A query spells each field of a record as a parameter of its own. */
function asWritten([name, schema]: [string, z.ZodType]): [string, z.ZodType] {
  const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  return inner instanceof z.ZodRecord
    ? [`${name}.NAME`, Label.describe(inner.description ?? "")]
    : [name, schema];
}

function accessOf({ access, tokens = [] }: Route): string {
  if (access === "operator") return "Needs the operator's key.";
  if (access === "any key") return "Needs any key.";
  return `Needs the scope ${access.join(" or ")}${tokens.map((kind) => `, or the ${kind}'s token`).join("")}.`;
}
