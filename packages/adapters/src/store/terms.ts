const MAX_CHARS = 20_000;
const MAX_TERM_CHARS = 100;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]+/gu;
const words = new Intl.Segmenter("und", { granularity: "word" });

/**
 * What a text is searched by. Where words run together, a dictionary may cut the same phrase differently in
 * two sentences, so each pair of neighbouring characters counts as well.
 */
export function termsOf(text: string): string[] {
  const folded = text.slice(0, MAX_CHARS).normalize("NFKC").toLowerCase();
  const terms = new Set<string>();
  for (const { segment, isWordLike } of words.segment(folded)) {
    if (isWordLike && segment.length <= MAX_TERM_CHARS) terms.add(segment);
  }
  for (const [stretch] of folded.matchAll(UNSPACED)) {
    for (const [, pair] of stretch.matchAll(/(?=(\p{L}{2}))/gu)) if (pair) terms.add(pair);
  }
  return [...terms];
}
