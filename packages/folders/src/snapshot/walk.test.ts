import fc from "fast-check";
import { expect, it } from "vitest";
import { matcher } from "#base";
import { folderWith, sh } from "../run.fixture.ts";
import { readable } from "./paths.ts";
import { walk } from "./walk.ts";

const FOLDERS = ["", "a/", "a/b/", "[a] é/", "[a] é/b/"];
const PATHS = FOLDERS.flatMap((folder) => ["x.log", "X.LOG", "#y", "out/z"].map((name) => folder + name));

async function pathsIn(root: string, watched: string[] = []) {
  const signal = new AbortController().signal;
  const { found } = await walk({ root, watched, hidden: new Set(), tracked: new Set(), signal });
  return found.map(({ path }) => readable(path)).sort();
}

const emptyFiles = () => folderWith(Object.fromEntries(PATHS.map((path) => [path, ""])));

it("ignores what git ignores, under nested rules", async () => {
  const root = emptyFiles();
  sh(root, "git init -q");
  const patterns = [
    "*.log",
    "/x.log",
    "out",
    "out/",
    "/out/ ",
    "b",
    "b/*",
    "**/z",
    "out/**",
    "*",
    "*/",
    "#y",
    "\\#y",
    "",
  ];
  const line = fc.tuple(
    fc.constantFrom("", "", "!"),
    fc.constantFrom(...patterns),
    fc.constantFrom("\n", "\r\n"),
  );
  const file = fc.tuple(fc.constantFrom("", "\uFEFF"), fc.array(line, { maxLength: 3 }));
  const files = fc.array(file, { minLength: FOLDERS.length, maxLength: FOLDERS.length });
  const agreesWithGit = fc.asyncProperty(files, async (texts) => {
    folderWith(
      Object.fromEntries(texts.map((text, i) => [`${FOLDERS[i]}.gitignore`, text.flat(2).join("")])),
      root,
    );
    const listed = sh(root, "git ls-files -z --others --exclude-standard").split("\0").filter(Boolean);
    expect(await pathsIn(root)).toEqual(listed.sort());
  });
  await fc.assert(agreesWithGit, { seed: 1, numRuns: 40 });
});

it.each(["**/z", "a", "./a/b/", "*/b/*.log", "{a/b,out}/**", "a/**/out", "*.log", "\\[a\\] é/b"])(
  "finds all the ignored files that %s protects",
  async (glob) => {
    const root = folderWith({ ".gitignore": "*" }, emptyFiles());
    const expected = PATHS.filter(matcher([glob])).sort();
    expect(expected).not.toEqual([]);
    expect(await pathsIn(root, [glob])).toEqual(expected);
  },
);
