import type { Labels } from "#contracts";

/*
 * How runs are found by their words. Postgres cuts a run's text in `search_terms`, and these functions must cut it
 * in the same way. Neither depends on a locale, so only ASCII is folded, and a query tries each case of the rest.
 */

export const MAX_SEARCHED_CHARS = 20_000;
const MAX_WORD_CHARS = 100;
const SEPARATORS =
  /[^0-9a-z\u00c0-\u1fff\u2070-\u2fff\u3005-\ud7ff\ue000-\ufeff\uff10-\uff19\uff21-\u{10ffff}]+/u;
/** Thai, Lao, kana, Han and Hangul. Their words run together, so each pair of neighbours counts as one. */
const UNSPACED = /[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]+/gu;

const foldAscii = (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export function wordsOf(text: string): string[] {
  return foldAscii(text)
    .replace(UNSPACED, (stretch) => ` ${stretch.replace(/./g, "$& $&")} `)
    .split(SEPARATORS)
    .filter((word) => word !== "")
    .map((word) => Array.from(word).slice(0, MAX_WORD_CHARS).join(""));
}

/** For each word of a query, the spellings of which one must start a word of the run. */
export function spellingsOf(query: string): string[][] {
  return [...new Set(wordsOf(query))].map((word) => {
    const lower = word.toLowerCase();
    const cases = [word, lower, word.toUpperCase(), lower.replace(/^./u, (first) => first.toUpperCase())];
    const forms = cases.flatMap((one) => [one, one.normalize("NFC"), one.normalize("NFD")]);
    return [...new Set(forms.map(foldAscii))];
  });
}

/** No word starts with `=`, so a query's words never match these. */
export function labelTerms(labels: Labels = {}): string[] {
  return Object.entries(labels).map(([name, value]) => `=${name}=${value}`);
}
