import { readdirSync, readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

const markdownIn = (folder: string, recursive: boolean) =>
  readdirSync(folder, { recursive, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => (folder === "." ? name : `${folder}/${name}`));

export const PAGES = [...markdownIn(".", false), ...markdownIn("docs", true)];

export const tokensOf = (page: string) => new MarkdownIt().parse(readFileSync(page, "utf8"), {});

export type Block = ReturnType<typeof blocksOf>[number];

/** A page's fenced blocks. `marks` are the words after the language, which no reader sees. */
export function blocksOf(page: string) {
  return tokensOf(page)
    .filter(({ type }) => type === "fence")
    .map(({ info, content, map }) => {
      const [language, ...marks] = info.split(" ");
      const file = /^(?:\/\/|#) ([\w./-]+\.\w+)\n/.exec(content)?.[1];
      return { language, marks, file, content, place: `${page}:${(map?.[0] ?? 0) + 1}` };
    });
}

export const blocksIn = (...languages: string[]) =>
  PAGES.flatMap(blocksOf).filter(({ language }) => languages.includes(language));
