// The pages on the client and the config. They are read from the source, because the build drops many comments.
import { resolve } from "node:path";
import { SymbolFlags } from "typescript/sync";
import * as contracts from "#contracts";
import { code, page, table } from "./markdown.mjs";
import { reporter } from "./report.mjs";

const SOURCES = ["packages/client/src/index.ts", "packages/host/src/public.ts"].map((file) => resolve(file));
const LONGEST_TYPE = 110;
/** A field without a comment may have a description in its schema. */
const SCHEMAS = new Map(Object.entries(contracts));

/** What the config's type parameters stand for. */
const PARAMETERS = { Entry: "(Agent | AgentDefinition)", Tools: "Tool[]", Hooks: "Middleware[]" };

/** Types that a page of the manual explains better than a list of their fields would. */
const EXPLAINED = {
  RunInput: "../runs.md#input",
  RunResult: "../runs.md#result",
  RunEvent: "../concepts.md#the-log",
  AgentDefinition: "config.md#defineagent",
  Agent: "config.md#defineagent",
  Model: "../models.md",
  Tool: "../tools.md#your-own-tools",
  Middleware: "../context.md#middleware",
  Retriever: "../context.md#retrieval",
  UserEvent: "../http.md#browsers",
  AgentLoader: "../agents.md#a-loader-of-your-own",
  PolicyRule: "../runs.md#policy-and-approvals",
  Budget: "../runs.md#budgets-deadlines-and-cancelling",
  Route: "../planning.md#routes",
  ScheduleDefinition: "../triggers.md#schedules",
};

export function typeReferences(api) {
  const options = { module: "nodenext", strict: true, types: ["node"], allowImportingTsExtensions: true };
  const snapshot = api.createSnapshot({ createPrograms: [{ rootFiles: SOURCES, options }] });
  const { checker, program } = snapshot.getProjects().at(-1);
  const exported = SOURCES.flatMap((file) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))),
  );
  const { nameOf, targetOf } = reporter(checker, exported);
  const types = new Map(
    exported
      .filter((symbol) => targetOf(symbol).flags & SymbolFlags.Type)
      .map((symbol) => [symbol.name, checker.getDeclaredTypeOfSymbol(targetOf(symbol))]),
  );
  const commentOn = (symbol) => checker.getDocumentationCommentOfSymbol(symbol);
  const isOptional = (symbol) => (symbol.flags & SymbolFlags.Optional) !== 0;

  function inOneLine(type) {
    return nameOf(type)
      .replaceAll(/\{\n\s*/g, "{ ")
      .replaceAll(/\n\s*([}|])/g, " $1")
      .replaceAll(/\n\s*/g, "; ")
      .replaceAll(/\bArray<(\w+)>/g, "$1[]")
      .replaceAll(/<ArrayBufferLike>|, void, any|<unknown(, unknown)?>|<Output, unknown.*>|readonly /g, "")
      .replaceAll(
        /NonNullable<(\w+)>|\b(Entry)\b/g,
        (text, inner, bare) => PARAMETERS[inner ?? bare] ?? text,
      );
  }

  /** A page's own list of the types that it has named, so that it can explain each once. */
  function pageWriter() {
    const named = new Set();
    function linked(text) {
      const names = [...new Set(text.match(/\b[A-Z]\w+/g))].filter((name) => types.has(name));
      for (const name of names) named.add(name);
      return code(text);
    }

    function fields(type, schema) {
      const rows = type.getProperties().map((field) => {
        const own = checker.getTypeOfSymbol(field);
        const text = inOneLine(isOptional(field) && own.isUnionType() ? own.getNonNullableType() : own);
        const shown = text.length > LONGEST_TYPE && text.includes("{") ? abridged(text) : text;
        const meaning = commentOn(field) || schema?.shape?.[field.name]?.description || "";
        return [code(`${field.name}${isOptional(field) ? "?" : ""}`), linked(shown), meaning];
      });
      if (rows.some(([, , meaning]) => meaning)) return table(["field", "type", "meaning"], rows);
      return code(`{ ${rows.map(([name, type]) => `${name}: ${type}`.replaceAll("`", "")).join("; ")} }`);
    }

    function methods(type, prefix = "") {
      return type.getProperties().flatMap((method) => {
        const own = checker.getTypeOfSymbol(method);
        const [call] = own.getCallSignatures();
        if (!call) return methods(own, `${prefix}${method.name}.`);
        const result = inOneLine(checker.getReturnTypeOfSignature(call)).replace(/^Promise<(.*)>$/, "$1");
        const signature = `${prefix}${method.name}(${call.getParameters().map(parameter).join(", ")})`;
        return [
          [
            linked(signature),
            linked(result.length > LONGEST_TYPE ? abridged(result) : result),
            commentOn(method),
          ],
        ];
      });
    }

    function parameter(symbol) {
      const { initializer, questionToken } = symbol.declarations[0].resolve();
      const type = checker.getTypeOfSymbol(symbol);
      const name = symbol.name.startsWith("__") ? "options" : symbol.name;
      const text = inOneLine(type.isUnionType() ? type.getNonNullableType() : type);
      return `${name}${initializer || questionToken ? "?" : ""}${text === "string" ? "" : `: ${text}`}`;
    }

    /** Explaining a type may name more, which the loop then reaches too. */
    function namedTypes() {
      const sections = new Map();
      for (const name of named) {
        const type = types.get(name);
        const hasFields = type.isObjectType() || type.isIntersectionType();
        const isRecord =
          hasFields && type.getCallSignatures().length === 0 && type.getProperties().length > 0;
        if (!EXPLAINED[name])
          sections.set(name, isRecord ? fields(type, SCHEMAS.get(name)) : linked(spelled(type)));
      }
      const sorted = [...sections].sort(([a], [b]) => (a < b ? -1 : 1));
      const links = Object.keys(EXPLAINED)
        .filter((name) => named.has(name))
        .map((name) => `[${name}](${EXPLAINED[name]})`);
      const elsewhere = `These have pages of their own: ${links.join(", ")}.`;
      return ["## Types", elsewhere, sorted.map(([name, text]) => [`### ${name}`, text])];
    }

    const methodTable = (name) => table(["method", "gives", "does"], methods(types.get(name)));
    return { fields: (name) => fields(types.get(name)), methodTable, namedTypes };
  }

  function spelled(type) {
    const text = type.isUnionType() ? type.getTypes().map(inOneLine).join(" | ") : checker.typeToString(type);
    return text.length > LONGEST_TYPE && text.includes("{") ? abridged(text) : text;
  }

  const [client, config] = [pageWriter(), pageWriter()];
  return {
    client: page(
      "The client",
      "`createClient` is in `surety/client`, and a runner has the same as `runner.client`. Every method but `follow` gives a promise, and rejects with a `SuretyError` that has a `code`. [HTTP](../http.md#the-client) has an example, and the scope that each route needs. An argument without a type is a string.",
      "## createClient",
      client.fields("ClientOptions"),
      client.methodTable("Client"),
      "## createConversationClient",
      "For a page that chats as one user. It takes `{ url, token, conversationId }`, with a [conversation token](../chat.md#tokens). `createViewer({ url, token })` takes a [browser token](../http.md#browsers), and has only `get`, `wait`, `events`, `follow` and `download`.",
      client.methodTable("ConversationClient"),
      client.namedTypes(),
    ),
    config: page(
      "Config fields",
      "[The config file](../config.md) has an example, and says how the file is found and reloaded. An unknown field is refused by name, and a relative path starts at the config file.",
      "## defineConfig",
      config.fields("Config"),
      "## defineAgent",
      "[Agents](../agents.md) explains versions, and agents as data. For `defineTool`, see [your own tools](../tools.md#your-own-tools).",
      config.fields("AgentParts"),
      config.namedTypes(),
    ),
  };
}

/** Keeps the names of a long type's outermost fields, and drops their types. */
function abridged(text) {
  let [depth, isInType, kept] = [0, false, ""];
  for (const character of text) {
    if (character === "}") depth--;
    if (depth === 0 || (depth === 1 && character === ";")) isInType = false;
    if (depth === 1 && character === ":") isInType = true;
    if (!isInType) kept += character === "}" ? " }" : character;
    if (character === "{") depth++;
  }
  return kept.replaceAll(";", ",").replaceAll(/,? +\}/g, " }");
}
