import { isRecord } from "./parse.ts";

type Schema = Record<string, unknown>;

/** Nested unions multiply, and a reference may lead back to itself. */
const MAX_ALTERNATIVES = 256;
const MAX_INDIRECTIONS = 8;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const fieldsOf = ({ properties }: Schema): Schema => (isRecord(properties) ? properties : {});
const valuesOf = (schema: Schema) => ("const" in schema ? [schema.const] : listOf(schema.enum));

function allows({ type }: Schema, wanted: string): boolean {
  return type === undefined || [type].flat().includes(wanted);
}

/** The schemas of which a value must fit one, each without a reference or a union at its top. */
function alternativesOf(schema: unknown, root: Schema, depth = 0): Schema[] {
  if (schema === false) return [];
  if (!isRecord(schema) || depth > MAX_INDIRECTIONS) return [{}];
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const expand = (inner: unknown) => alternativesOf(inner, root, depth + 1);
  const demands = [
    ...(typeof $ref === "string" ? [expand(targetOf($ref, root))] : []),
    ...listOf(allOf).map(expand),
    ...[anyOf, oneOf].filter(Array.isArray).map((union) => union.flatMap(expand)),
  ];
  return demands.reduce(
    (sofar, next) => sofar.flatMap((a) => next.map((b) => both(a, b))).slice(0, MAX_ALTERNATIVES),
    [own],
  );
}

function targetOf(reference: string, root: Schema): unknown {
  const [document, ...names] = reference.split("/");
  if (document !== "#") return true;
  return names
    .map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce<unknown>((inner, name) => Object(inner)[name], root);
}

function both(a: Schema, b: Schema): Schema {
  const required = [...new Set([...listOf(a.required), ...listOf(b.required)])];
  return { ...b, ...a, properties: { ...fieldsOf(b), ...fieldsOf(a) }, required };
}

/** Leaves out each field that is null where the schema allows no null. Data without one is returned itself. */
export function withoutStrayNulls(root: Schema, data: unknown): unknown {
  const expand = (schemas: unknown[]) => [...new Set(schemas)].flatMap((one) => alternativesOf(one, root));

  function clean(schemas: unknown[], value: unknown): unknown {
    if (!holdsNull(value)) return value;
    if (Array.isArray(value)) {
      const lists = expand(schemas).filter((schema) => allows(schema, "array"));
      const items = value.map((item, index) =>
        clean(
          lists.map((schema) => itemOf(schema, index)),
          item,
        ),
      );
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    if (!isRecord(value)) return value;
    const objects = expand(schemas).filter((schema) => allows(schema, "object"));
    const meant = objects.filter((schema) => hasTagsOf(schema, value));
    const entries = Object.entries(value).flatMap(([name, inner]): [string, unknown][] => {
      const fields = (meant.length > 0 ? meant : objects).map((schema) => fieldOf(schema, name));
      if (inner !== null) return [[name, clean(fields, inner)]];
      return fields.length === 0 || expand(fields).some(allowsNull) ? [[name, null]] : [];
    });
    const isSame =
      entries.length === Object.keys(value).length && entries.every(([name, inner]) => inner === value[name]);
    return isSame ? value : Object.fromEntries(entries);
  }
  return clean([root], data);
}

function holdsNull(value: unknown): boolean {
  return value === null || (typeof value === "object" && Object.values(value).some(holdsNull));
}

function allowsNull(schema: Schema): boolean {
  const values = valuesOf(schema);
  return (
    schema.nullable === true || (allows(schema, "null") && (values.length === 0 || values.includes(null)))
  );
}

function itemOf({ prefixItems, items }: Schema, index: number): unknown {
  return listOf(prefixItems)[index] ?? (Array.isArray(items) ? items[index] : items);
}

function fieldOf(schema: Schema, name: string): unknown {
  const fields = fieldsOf(schema);
  if (Object.hasOwn(fields, name)) return fields[name];
  return schema.patternProperties ? true : schema.additionalProperties;
}

/** Whether the data may be meant for this member of a union: it has what that requires, and its constants. */
function hasTagsOf(schema: Schema, data: Schema): boolean {
  return Object.entries(fieldsOf(schema)).every(([name, field]) => {
    if (data[name] === undefined) return !listOf(schema.required).includes(name);
    const values = isRecord(field) ? valuesOf(field) : [];
    return data[name] === null || values.length === 0 || values.includes(data[name]);
  });
}

/** Whether any object could fit. A call's arguments are always one. */
export function takesAnObject(schema: Schema): boolean {
  return alternativesOf(schema, schema).some((one) => allows(one, "object"));
}

/**
 * Providers want one plain object at the root of a tool's schema. A union becomes the object with all its
 * members' fields, and a description of which go together. It allows more than the union, never less.
 */
export function objectSchema(schema: Schema): Schema {
  // OpenAI refuses `not` and `enum` at the root too.
  const { $ref, allOf, anyOf, oneOf, not: _, enum: __, ...rest } = schema;
  if (!($ref ?? allOf ?? anyOf ?? oneOf)) return { ...rest, type: "object", properties: fieldsOf(schema) };

  const members = alternativesOf(schema, schema).filter((one) => allows(one, "object"));
  const names = [...new Set(members.flatMap((member) => Object.keys(fieldsOf(member))))];
  const fieldNamed = (name: string) => anyOfThese(members.flatMap((member) => fieldsOf(member)[name] ?? []));
  const forms = members.length > 1 ? `Give the fields of one form: ${members.map(formOf).join(" or ")}.` : "";
  const description = [rest.description, forms].filter(Boolean).join(" ");
  return {
    ...rest,
    type: "object",
    ...(description && { description }),
    properties: Object.fromEntries(names.map((name) => [name, fieldNamed(name)])),
    required: names.filter((name) => members.every(({ required }) => listOf(required).includes(name))),
  };
}

function anyOfThese(fields: unknown[]): unknown {
  const distinct = [...new Map(fields.map((field) => [JSON.stringify(field), field])).values()];
  if (distinct.length === 1) return distinct[0];
  const isTag = (field: unknown): field is Schema =>
    isRecord(field) && field.type === "string" && valuesOf(field).length > 0;
  return distinct.every(isTag)
    ? { type: "string", enum: [...new Set(distinct.flatMap(valuesOf))] }
    : { anyOf: distinct };
}

/** Such as `{ action: "move", to, note? }`. */
function formOf(member: Schema): string {
  const fields = Object.entries(fieldsOf(member)).map(([name, field]) => {
    const values = (isRecord(field) ? valuesOf(field) : []).map((value) => JSON.stringify(value));
    const label = listOf(member.required).includes(name) ? name : `${name}?`;
    return values.length > 0 ? `${label}: ${values.join(" | ")}` : label;
  });
  return `{ ${fields.join(", ")} }${typeof member.description === "string" ? ` (${member.description})` : ""}`;
}
