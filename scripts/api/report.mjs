import { SymbolFlags, TypeFormatFlags } from "typescript/sync";

const IN_FULL = TypeFormatFlags.NoTruncation | TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
const WIDTH = 110;
const indent = (text) => text.replaceAll(/^/gm, "  ");
const byName = (a, b) => (a.name < b.name ? -1 : 1);

/**
 * Writes exports as a reader would want to compare them: a field on each line, a schema as the data that it
 * takes, and an exported type by its name. `everyExport` is the symbols of all entry points.
 */
export function reporter(checker, everyExport) {
  const targetOf = (symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const inOneLine = (type) =>
    checker.typeToString(type, undefined, IN_FULL).replaceAll(/import\(".*?"\)\./g, "");
  const isOurs = ({ declarations }) => !declarations.some(({ path }) => path.includes("/node_modules/"));

  // Types that zod infers have no name of their own, so they are recognized by their text.
  const names = new Map();
  for (const target of everyExport.map(targetOf).sort(byName).reverse()) {
    const type = target.flags & SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(target) : undefined;
    if (type && !type.isIntrinsicType()) names.set(inOneLine(type), target.name);
  }
  const isExported = (symbol) => everyExport.some(({ name }) => name === symbol?.name);

  /** `within` is the types that are being written out around this one. */
  function refer(type, within) {
    if (within.includes(type.id) || isExported(type.getAliasSymbol() ?? type.getSymbol()))
      return inOneLine(type);
    const text = inOneLine(type);
    if (type.isIndexedAccessType() || type.isConditionalType()) return checker.typeToString(type);
    return names.get(text) ?? (text.length > WIDTH || text.includes("{") ? spell(type, within) : text);
  }

  function spell(type, outer = []) {
    const within = [...outer, type.id];
    const referAll = (types) => types.map((each) => refer(each, within));
    if (type.isUnionType()) {
      const members = new Set(referAll(type.getTypes()));
      if (members.has("true") && members.delete("false")) members.add("boolean").delete("true");
      const text = [...members].sort((a, b) => (a < b ? -1 : 1)).join(" | ");
      return text.length > WIDTH && !text.includes("\n") ? text.replaceAll(" | ", "\n  | ") : text;
    }
    if (!(type.isObjectType() || type.isIntersectionType()) || checker.isTupleType(type))
      return inOneLine(type);
    const data = type.getProperty("_zod") && checker.getTypeOfPropertyOfType(type, "_output");
    if (data) return `ZodType<${refer(data, within)}>`;
    const generic = type.isTypeReference() && type.getSymbol();
    if (generic && !isOurs(generic))
      return `${generic.name}<${referAll(checker.getTypeArguments(type)).join(", ")}>`;

    const calls = type.getCallSignatures().map((call) => spellCall(call, within));
    const fields = type.getProperties().filter(isOurs).sort(byName);
    if (fields.length === 0) return calls.join(" & ") || inOneLine(type);
    const lines = [...calls, ...fields.map((field) => spellField(field, within))];
    return `{\n${indent(lines.join("\n"))}\n}`;
  }

  function spellField(field, within) {
    const name = field.name.replace(/^__@(\w+)@\d+$/, "[$1]");
    const type = checker.getTypeOfSymbol(field);
    if (!(field.flags & SymbolFlags.Optional)) return `${name}: ${refer(type, within)}`;
    const isNullable = type.isUnionType() && checker.isTypeAssignableTo(checker.getNullType(), type);
    return `${name}?: ${refer(type.isUnionType() && !isNullable ? type.getNonNullableType() : type, within)}`;
  }

  function spellCall(call, within) {
    const parameters = call.getParameters().map((parameter) => spellField(parameter, within));
    return `(${parameters.join(", ")}) => ${refer(checker.getReturnTypeOfSignature(call), within)}`;
  }

  /** The export's entry in a report. */
  function describe(symbol) {
    const target = targetOf(symbol);
    const lines = [];
    if (target.flags & SymbolFlags.Type) {
      const type = checker.getDeclaredTypeOfSymbol(target);
      const source = target.declarations[0].resolve();
      // Written out, a generic alias would be every type that it can stand for.
      const isGeneric = target.flags & SymbolFlags.TypeAlias && source.typeParameters;
      lines.push(
        isGeneric ? source.getText().replace(/^export /, "") : `type ${symbol.name} = ${spell(type)}`,
      );
    }
    if (target.flags & SymbolFlags.Class) {
      const [create] = checker.getTypeOfSymbol(target).getConstructSignatures();
      lines.push(`class ${symbol.name}${spellCall(create, [])}`);
    } else if (target.flags & SymbolFlags.Value) {
      const shape = isOurs(target) ? spell(checker.getTypeOfSymbol(target)) : "(a dependency's)";
      lines.push(`const ${symbol.name}: ${shape}`);
    }
    const isDeprecated = checker.getJsDocTagsOfSymbol(symbol).some(({ name }) => name === "deprecated");
    return lines.map((line) => (isDeprecated ? `@deprecated ${line}` : line)).join("\n");
  }

  return { describe, targetOf, nameOf: (type) => refer(type, []) };
}
