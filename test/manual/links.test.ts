import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { PAGES, tokensOf } from "./pages.ts";

/** A page's links into the repository. */
function linksOf(page: string) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => String(token.attrGet("href") ?? token.attrGet("src") ?? ""))
    .filter((link) => link && !/^\w+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split("#");
      return { link: `${page}: ${link}`, target: path ? join(dirname(page), path) : page, anchor };
    });
}

/** As GitHub makes them from headings. */
function anchorsOf(page: string) {
  return tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replaceAll(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );
}

it("every link leads to a file, and to a heading in it", () => {
  const anchors = new Map(PAGES.map((page) => [page, anchorsOf(page)]));
  const broken = PAGES.flatMap(linksOf).filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchors.get(target)?.includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

it("the index lists every page", () => {
  const listed = ["docs/README.md", ...linksOf("docs/README.md").map(({ target }) => target)];
  expect(PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});
