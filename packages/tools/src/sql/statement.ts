import { SuretyError } from "#base";

const QUERIES = ["select", "with", "values", "table", "show", "explain"];
/** These would end or outlive the tool's own transaction, or leave the protocol that it speaks. */
const UNSUPPORTED = ["begin", "start", "commit", "end", "rollback", "abort", "prepare", "copy"];

/** The first word decides, because the extended protocol takes only one statement in a text. */
export function admitStatement(query: string, write: boolean) {
  const refuse = (why: string) => new SuretyError("refused", `${why}.`);
  if (query.includes("\0")) throw refuse("The query holds a NUL character; leave it out");
  const word = firstWord(query);
  if (word === undefined) throw refuse("The query holds no statement; give one");
  if (!write && !QUERIES.includes(word)) {
    throw refuse(`The database is read-only here, so ${word.toUpperCase()} is refused; use a query`);
  }
  if (UNSUPPORTED.includes(word)) {
    throw refuse(`${word.toUpperCase()} is not supported; each call is one transaction of plain statements`);
  }
}

/** Skips what Postgres skips, including comments that nest. */
function firstWord(query: string): string | undefined {
  const tokens = /\/\*|\*\/|--|[a-z]+/gi;
  let depth = 0;
  for (let token = tokens.exec(query); token; token = tokens.exec(query)) {
    if (token[0] === "/*") depth++;
    else if (token[0] === "*/") depth--;
    else if (depth > 0) continue;
    else if (token[0] !== "--") return token[0].toLowerCase();
    else tokens.lastIndex += query.slice(tokens.lastIndex).search(/[\r\n]|$/);
  }
  return undefined;
}
