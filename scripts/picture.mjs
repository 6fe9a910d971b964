// Draws docs/cheat.svg from a real run of the coding starter, on its scripted model: node scripts/picture.mjs
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { removeDataFolder } from "#stack";

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [COLUMNS, CHARACTER_WIDTH, LINE_HEIGHT, MARGIN] = [104, 8.45, 20, 18];
const COMMAND = `run "A cent gets lost. Fix it." --dir sample --check "npm test"`;
const COLOURS = [
  [/^\s*✗|^Refused/, "#ff7b72"],
  [/^\s*✓|^completed/, "#7ee787"],
  [/^\$|^The agent says/, "#ffffff"],
  [/^\s*[#│]/, "#8b949e"],
];
/** Hashes, evidence, the runner's own lines and the standing guards. */
const DETAIL = /^Agent |^Run |hash \w{64}|^\s+(│|evidence)|^✓ @|^$/;

function transcript() {
  const cwd = mkdtempSync(join(tmpdir(), "surety-picture-"));
  const dataDir = mkdtempSync(join(tmpdir(), "surety-picture-data-"));
  const { SURETY_MODEL: _model, SURETY_URL: _url, ...env } = process.env;
  const bin = inRoot("bin/surety.js");
  try {
    execFileSync(process.execPath, [bin, "init", "coding"], { cwd, env });
    const script = `"$0" "$1" ${COMMAND} --data-dir "$2" 2>&1`;
    const { status, stdout } = spawnSync("sh", ["-c", script, process.execPath, bin, dataDir], { cwd, env });
    if (status !== 0) throw new Error(`The run did not complete:\n${String(stdout)}`);
    return String(stdout).split("\n");
  } finally {
    for (const folder of [dataDir, cwd]) removeDataFolder(folder);
  }
}

const lines = [`$ surety ${COMMAND}`, ...transcript().filter((line) => !DETAIL.test(line))];
const rows = lines.map((line, index) => {
  const fill = COLOURS.find(([pattern]) => pattern.test(line))?.[1] ?? "#c9d1d9";
  const cut = line.length > COLUMNS ? `${line.slice(0, COLUMNS - 1)}…` : line;
  const text = cut.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${MARGIN}" y="${MARGIN + 14 + index * LINE_HEIGHT}" fill="${fill}" xml:space="preserve">${text}</text>`;
});
const [width, height] = [
  Math.ceil(COLUMNS * CHARACTER_WIDTH) + 2 * MARGIN,
  rows.length * LINE_HEIGHT + 2 * MARGIN,
];
writeFileSync(
  inRoot("docs/cheat.svg"),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="Menlo, 'DejaVu Sans Mono', monospace" font-size="14">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${rows.join("\n")}
</svg>
`,
);
