import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { decodeExactly, parseDocument, SuretyError } from "#base";
import { Label, type Skill } from "#contracts";

const SKILL_FILE = "SKILL.md";
const MAX_FILE_BYTES = 256 * 1024;
const MAX_FILES = 500;
const NOT_TEXT = "is not text of at most 256 KiB. Shorten it, or save it as UTF-8.";

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;
/** Other programs keep their own fields here, so unknown ones are passed over. */
const FrontMatter = z.object({ name: Label.optional(), description: z.string().trim().min(1) });

/** Each path is a SKILL.md folder, or a folder of them. */
export function readSkills(paths: readonly string[]): Skill[] {
  return [...new Set(paths.flatMap(skillFoldersAt))].map(readSkill);
}

function skillFoldersAt(path: string): string[] {
  if (!existsSync(join(path, "/")))
    throw invalid(`The skills path ${path} is not a folder. Check the config.`);
  if (skillFileIn(path)) return [path];
  const folders = readdirSync(path)
    .sort()
    .map((name) => join(path, name))
    .filter((folder) => existsSync(join(folder, "/")) && skillFileIn(folder));
  if (folders.length > 0) return folders;
  throw invalid(`Neither ${path} nor a folder in it has a ${SKILL_FILE}. Add one, or correct the path.`);
}

function skillFileIn(folder: string): string | undefined {
  return readdirSync(folder).find((name) => name.toLowerCase() === SKILL_FILE.toLowerCase());
}

function readSkill(folder: string): Skill {
  const name = skillFileIn(folder) ?? SKILL_FILE;
  const file = join(folder, name);
  const text = textIn(file);
  if (text === undefined) throw invalid(`${file} ${NOT_TEXT}`);
  const [header, fields] = FRONT_MATTER.exec(text) ?? [];
  if (header === undefined || fields === undefined) {
    throw invalid(
      `${file} has no front matter. Begin it with a name and a description between two --- lines.`,
    );
  }
  // So that an error names the line of the file.
  const above = header.slice(0, header.indexOf(fields)).replace(/[^\n]/g, "");
  const about = parseDocument(FrontMatter, Buffer.from(above + quoteProse(fields)), file);
  const files = pathsIn(folder).flatMap((path) => {
    if (path === name) return [];
    const content = textIn(join(folder, path));
    if (content === undefined) warnOfLeftOut(join(folder, path));
    return content === undefined ? [] : [[path, content] as const];
  });
  return Object.freeze({
    name: about.name ?? basename(folder),
    description: about.description,
    instructions: text.slice(header.length).trim(),
    files: Object.freeze(Object.fromEntries(files)),
  });
}

/** People write `description: Use when: …`, which YAML refuses, and `#`, at which YAML would cut the line. */
function quoteProse(fields: string): string {
  return fields.replace(
    /^description:[ \t]+([^\s"'|>].*)$(?!\n[ \t])/m,
    (_, prose: string) => `description: ${JSON.stringify(prose)}`,
  );
}

/** Symlinks are not followed, so a skill can't show a model what lies outside it. */
function pathsIn(folder: string): string[] {
  const paths: string[] = [];
  const pending = [""];
  for (const inner of pending) {
    for (const entry of readdirSync(join(folder, inner), { withFileTypes: true })) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory()) pending.push(`${inner}${entry.name}/`);
      if (entry.isFile()) paths.push(inner + entry.name);
    }
    if (paths.length > MAX_FILES)
      throw invalid(`The skill ${folder} has over ${MAX_FILES} files. Remove some.`);
  }
  return paths.sort();
}

/** Undefined for a file that a model couldn't read. */
function textIn(file: string): string | undefined {
  if (statSync(file).size > MAX_FILE_BYTES) return undefined;
  const text = decodeExactly(readFileSync(file));
  return text?.includes("\0") ? undefined : text?.replace(/\r\n?/g, "\n");
}

/** A picture is left out as a matter of course, but nobody expects that of a table that Excel saved. */
function warnOfLeftOut(file: string): void {
  if (/\.(md|txt|[ct]sv|json|ya?ml)$/i.test(file))
    process.emitWarning(`${file} ${NOT_TEXT} Until then it is left out of its skill.`);
}

function invalid(message: string): SuretyError {
  return new SuretyError("invalid_config", message);
}
