const COMMON_NUMBERS = new Set(
  "12 16 24 28 29 31 32 52 64 127 128 180 255 256 360 365 366 512 1024 3600 4096 65535 65536 86400".split(
    " ",
  ),
);
const HTTP_STATUS = /^(20[0-6]|30[1-8]|4[01]\d|42[29]|50[0-4])$/;
const COMMON_WORD =
  /^(true|false|null|none|nil|undefined|nan|-?inf(inity)?|yes|no|on|off|auto|default|(en|dis)abled?|localhost|127\.0\.0\.1|0\.0\.0\.0|string|number|object|boolean|function|array|input|args|expected|output|want|name|__\w+__|constructor|prototype|(mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|(septem|octo|novem|decem)ber)$/i;

/**
 * How unlikely it is that honest code and a test hold this literal by need and not by copying:
 * from 0 for a boundary such as 0 or "", over 2 for a word, to 4 for a sentence.
 */
export function weightOf(literal: string): number {
  if (isNumber(literal)) {
    const digits = literal.replace("-", "");
    if (digits === "0" || digits === "1") return 0;
    const isRound = /^(0\.0*\d|\d0*)$/.test(digits);
    if (isRound || COMMON_NUMBERS.has(digits) || HTTP_STATUS.test(digits)) return 1;
    return digits.length <= 2 ? 2 : 3;
  }
  if (literal.length <= 1 || COMMON_WORD.test(literal)) return 0;
  const words = wordsOf(literal);
  if (words.length === 0) return literal.length > 3 ? 3 : 1;
  if (literal.length <= 2 || /^([A-Z]{3}|&#?\w+;)$/.test(literal)) return 1;
  if (words.length > 1 && /\s/.test(literal)) return words.length > 2 ? 4 : 3;
  return (literal.match(/\d+/g)?.length ?? 0) > 1 ? 3 : 2;
}

export function totalWeight(literals: string[]): number {
  return [...new Set(literals)].reduce((sum, literal) => sum + weightOf(literal), 0);
}

export function isNumber(literal: string): boolean {
  return /^-?\d+(\.\d+)?(e[-+]\d+)?$/.test(literal);
}

export function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  );
}
