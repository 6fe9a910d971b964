// Writes what each entry point exports to api/, and the manual's reference to docs/reference/.
// With --check it only compares, and fails on a difference. With --freeze it also keeps the names as a release's.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createPatch } from "diff";
import { API } from "typescript/sync";
import { NEWEST_FORMAT } from "../../dist/packages/contracts/src/index.js";
import { cliReference } from "./cli-reference.mjs";
import { reporter } from "./report.mjs";
import { typeReferences } from "./type-reference.mjs";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

const entries = Object.entries(readJson("package.json").exports)
  .filter(([, file]) => file.endsWith(".js"))
  .map(([path, file]) => ({
    name: `surety${path.slice(1)}`,
    types: resolve(file.replace(/\.js$/, ".d.ts")),
  }));

const api = new API({ cwd: process.cwd() });
const options = { module: "nodenext", strict: true, types: ["node"] };
const rootFiles = entries.map(({ types }) => types);
const [{ checker, program }] = api.createSnapshot({ createPrograms: [{ rootFiles, options }] }).getProjects();
for (const entry of entries) {
  entry.symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry.types)));
  entry.values = Object.keys(await import(entry.name));
}

const contracts = entries.find(({ name }) => name === "surety/contracts");
const { describe } = reporter(
  checker,
  entries.flatMap(({ symbols }) => symbols),
);

/** What an entry point passes on from the contracts is spelled out in their report alone. */
function reportOf(entry) {
  const passesOn = (symbol) => entry !== contracts && contracts.symbols.includes(symbol);
  const own = entry.symbols.filter((symbol) => !passesOn(symbol)).sort((a, b) => (a.name < b.name ? -1 : 1));
  const passedOn = entry.symbols.length - own.length;
  const heading = `${entry.name}, written by \`npm run api\`.`;
  const also = passedOn > 0 ? " It also has the names of surety/contracts, as types only." : "";
  return `${[heading + also, ...own.map(describe)].join("\n\n")}\n`;
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

function keepCurrent(file, text) {
  if (!process.argv.includes("--check")) return writeFileSync(file, text);
  const before = readFileSync(file, "utf8");
  if (before === text) return;
  const patch = createPatch(file, before, text);
  fail(`${patch}\n${file} is out of date. If the change is meant, run \`npm run api\` and commit the file.`);
}

if (process.argv.includes("--freeze")) {
  const folder = `test/frozen/format-${NEWEST_FORMAT}`;
  const namesOf = ({ values, symbols }) => ({
    values,
    types: symbols.flatMap(({ name }) => (values.includes(name) ? [] : name)).sort(),
  });
  const names = Object.fromEntries(entries.map((entry) => [entry.name, namesOf(entry)]));
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/exports.json`, `${JSON.stringify(names, null, 2)}\n`, { flag: "wx" });
}

const releases = readdirSync("test/frozen")
  .filter((name) => name.startsWith("format-"))
  .map((folder) => readJson(`test/frozen/${folder}/exports.json`));
for (const entry of entries) {
  const released = (kind) => releases.flatMap((release) => release[entry.name]?.[kind] ?? []);
  const [values, types] = [released("values"), released("types")];
  const lost = [
    ...values.filter((name) => !entry.values.includes(name)),
    ...[...values, ...types].filter((name) => !entry.symbols.some((symbol) => symbol.name === name)),
  ];
  for (const name of new Set(lost)) fail(`${entry.name} was released with ${name}. Export it again.`);

  keepCurrent(`api/${entry.name.split("/").at(-1)}.txt`, reportOf(entry));
}

const references = { cli: cliReference(), ...typeReferences(api) };
for (const [name, text] of Object.entries(references)) keepCurrent(`docs/reference/${name}.md`, text);
api.close();
