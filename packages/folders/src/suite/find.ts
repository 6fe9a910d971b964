import { posix } from "node:path";
import { takingTurns } from "../snapshot/disk.ts";
import type { RawPath } from "../snapshot/paths.ts";
import { expand, programsIn, wordsOf } from "./commands.ts";
import {
  isAmongTests,
  isCode,
  isInProduct,
  isNamedAsTest,
  isShell,
  isShipped,
  soundsLikeABuild,
  soundsLikeACheck,
  soundsLikeAHelper,
  soundsLikeAnswers,
  soundsLikeCases,
  soundsLikeSupport,
} from "./names.ts";
import type { Project } from "./project.ts";
import type { Suite } from "./suite.ts";

const IMPORT = /^.{0,200}\b(import|require|from|source|include)\b.*|^\s*\. .*/gm;
const LITERAL = /"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`/g;
const JUDGES = /\bassert|\bexpect\(|\bFAIL|\bexit\W{1,2}1\b|\b(grep|diff|cmp|test) |\[ /;

/** The names of modules that a file imports, and of files and folders in its strings. */
type Mentions = { imports: Set<string>; names: Set<string> };

type Terms = { checks: string[]; asked: (path: RawPath) => boolean; signal: AbortSignal };

/**
 * Goes by names, and then by who refers to a file: what the tests use and the product doesn't is the tests'.
 * `asked` is true of a file that the contract tells the agent to change.
 */
export async function findSuite(project: Project, { checks, asked, signal }: Terms): Promise<Suite> {
  const files = new Set(project.paths.filter(isNamedAsTest));
  const mentions = new Map<RawPath, Mentions>();
  const giveWay = takingTurns(signal);
  for (const path of project.paths.filter(isCode)) {
    mentions.set(path, mentionsIn(path, project.textOf(path)));
    await giveWay();
  }

  const programs = new Set<RawPath>();
  const commands = checks.map((check): [string, string] => [check, follow(check, project, programs, asked)]);
  for (const path of programs) {
    files.add(path);
    mentions.set(path, mentionsIn(path, project.textOf(path)));
  }
  const add = (paths: RawPath[]) =>
    paths.filter((path) => !asked(path)).map((path) => files.add(path)).length;
  // A helper may have helpers of its own.
  while (add(helpersOf(files, mentions, project)) > 0) await giveWay();
  add(dataOf(files, mentions, project, commands.map(([, expanded]) => expanded).join("\n")));

  const mixed = new Set([
    ".",
    ...project.paths.filter((path) => !files.has(path)).map((path) => posix.dirname(path)),
  ]);
  const folders = new Set(
    [...files]
      .map((path) => posix.dirname(path))
      .filter((folder) => !mixed.has(folder) && soundsLikeCases(folder)),
  );
  return { files: [...files], folders: [...folders], programs: [...programs], commands };
}

function mentionsIn(path: RawPath, text: string): Mentions {
  const tokens = (parts: string[], form: RegExp) => new Set(parts.flatMap((part) => part.match(form) ?? []));
  return {
    imports: tokens(text.match(IMPORT) ?? [], /[\w-]+/g),
    names: tokens(isShell(path, text) ? [text] : (text.match(LITERAL) ?? []), /[\w.\x80-\xff-]+/g),
  };
}

function stemOf(path: RawPath): string {
  const stem = posix.basename(path).replace(/\.\w+$/, "");
  return /^(index|__init__)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem;
}

/** Adds the scripts that judge for a check to `programs`. Returns all the shell that the check leads to. */
function follow(check: string, project: Project, programs: Set<RawPath>, asked: Terms["asked"]): string {
  const direct = expand(check, project);
  const texts = new Set(direct);
  for (const text of texts) {
    for (const { path, judged } of programsIn(text, project)) {
      const source = project.textOf(path);
      const isNamedSo = soundsLikeACheck(path) && !isInProduct(path);
      // What a test script runs is most likely the product. So is a program whose output the check reads.
      const isJudge = direct.includes(text) && judgesOthers(path, source, project);
      if (
        !(
          isNamedAsTest(path) ||
          (judged && !asked(path) && !soundsLikeABuild(stemOf(path)) && (isNamedSo || isJudge))
        )
      )
        continue;
      programs.add(path);
      if (isShell(path, source)) for (const inner of expand(source, project)) texts.add(inner);
    }
  }
  return [...texts].join("\n");
}

/** A script that holds both the code and its asserts is the product. */
function judgesOthers(path: RawPath, source: string, project: Project): boolean {
  if (!JUDGES.test(source) || (isInProduct(path) && !soundsLikeACheck(stemOf(path)))) return false;
  const { imports, names } = mentionsIn(path, source);
  const isUsed = (other: RawPath) => imports.has(stemOf(other)) || names.has(posix.basename(other));
  const asserts = isShell(path, source) || /\bassert|\bexpect|\bFAIL/.test(source);
  return asserts && project.paths.some((other) => other !== path && isCode(other) && isUsed(other));
}

function unionOf(
  mentions: Map<RawPath, Mentions>,
  part: keyof Mentions,
  isWanted: (path: RawPath) => boolean,
) {
  return new Set([...mentions].flatMap(([path, mentioned]) => (isWanted(path) ? [...mentioned[part]] : [])));
}

/** Code that only tests import, and that no test is named after. */
function helpersOf(files: Set<RawPath>, mentions: Map<RawPath, Mentions>, project: Project): RawPath[] {
  const byTests = unionOf(mentions, "imports", (path) => files.has(path));
  const subjects = new Set(
    [...files].map((path) => stemOf(path).replace(/^test[_-]|[._-](test|spec)s?$/, "")),
  );
  const besideTests = new Set([...files].filter(isCode).map((path) => posix.dirname(path)));
  const cases = project.paths.filter((path) => !isCode(path) && soundsLikeCases(path));
  const caseNames = cases.flatMap((path) => [
    posix.basename(path),
    ...path.split("/").filter(soundsLikeCases),
  ]);

  const candidates = [...mentions].flatMap(([path, { names }]) => {
    const stem = stemOf(path);
    if (files.has(path) || !byTests.has(stem) || subjects.has(stem)) return [];
    const isBeside = besideTests.has(posix.dirname(path));
    const readsCases = caseNames.some((name) => names.has(name));
    const isPlainly =
      isAmongTests(path) || soundsLikeAHelper(stem) || (readsCases && (isBeside || !isInProduct(path)));
    return isPlainly || (isBeside && !isInProduct(path) && readsData(names) && soundsLikeSupport(stem))
      ? path
      : [];
  });
  const isCandidate = new Set(candidates);
  const byProduct = unionOf(mentions, "imports", (path) => !files.has(path) && !isCandidate.has(path));
  return candidates.filter((path) => isAmongTests(path) || !byProduct.has(stemOf(path)));

  function readsData(names: Set<string>): boolean {
    return [...names].some((name) => project.named(name).some((path) => !isCode(path) && !isShipped(path)));
  }
}

/** Files that the tests name, by their own name or their folder's, and the product doesn't. */
function dataOf(
  files: Set<RawPath>,
  mentions: Map<RawPath, Mentions>,
  project: Project,
  shell: string,
): RawPath[] {
  const byTests = unionOf(mentions, "names", (path) => files.has(path));
  const byProduct = unionOf(mentions, "names", (path) => !files.has(path));
  const byChecks = new Set(wordsOf(shell).flatMap((word) => word.split("/")));
  const withCode = new Set(
    [...mentions.keys()].filter((path) => !files.has(path)).map((path) => posix.dirname(path)),
  );
  const data = project.paths.filter((path) => {
    if (files.has(path) || mentions.has(path)) return false;
    const [name = "", folder = ""] = path.split("/").reverse();
    const isIn = (names: Set<string>) =>
      names.has(name) || (names.has(folder) && !withCode.has(posix.dirname(path)));
    if (soundsLikeCases(path))
      return isIn(byTests) || isIn(byChecks) || (isAmongTests(path) && !isIn(byProduct));
    if (isIn(byProduct) || isShipped(path) || isInProduct(path)) return false;
    return isIn(byTests) || (isIn(byChecks) && soundsLikeAnswers(path));
  });
  return data.filter((path) => !project.textOf(path).startsWith("#!"));
}
