import { type Line, type Report, reportOf } from "./reports.ts";

/* A runner that has no probe is read from what it writes itself. Only names and verdicts are taken. */

const CDATA = /<!\[CDATA\[[\s\S]*?\]\]>|<!--[\s\S]*?-->/g;
const TAG = /<(\/?)(testcase|failure|error|skipped)\b((?:"[^"]*"|'[^']*'|[^"'<>])*)>/g;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

export function readJUnit(xml: string): Report | undefined {
  if (!xml.includes("<testsuite")) return undefined;
  const tests: Extract<Line, { status: string }>[] = [];
  let open: (typeof tests)[number] | undefined;
  for (const [, closes, tag, attributes = ""] of xml.replaceAll(CDATA, "").matchAll(TAG)) {
    if (tag === "testcase" && !closes) {
      const file = attribute(attributes, "classname") || attribute(attributes, "file");
      tests.push({ file, name: attribute(attributes, "name"), status: "passed" });
    }
    if (tag === "testcase") open = closes || attributes.endsWith("/") ? undefined : tests.at(-1);
    else if (open && open.status !== "failed") open.status = tag === "skipped" ? "skipped" : "failed";
  }
  return reportOf([{ runner: "JUnit XML" }, ...tests, { end: true }]);
}

function attribute(attributes: string, name: string): string {
  const [, double, single = ""] =
    new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)')`).exec(attributes) ?? [];
  return (double ?? single).replaceAll(/&(\w+);/g, (entity, word: string) => ENTITIES[word] ?? entity);
}

const POINT = /^(\s*)(not )?ok\b\s*\d*\s*(?:- )?(.*)$/;
const DIRECTIVE = /(?<!\\)# *(skip|todo)\b.*/i;

/** Several programs may each print a plan. A report whose plans and points don't add up has not ended. */
export function readTap(output: string): Report | undefined {
  const lines = output.split(/\r?\n/);
  const plans = lines.flatMap((line) => /^1\.\.(\d+)\s*(#.*)?$/.exec(line)?.[1] ?? []);
  if (plans.length === 0 && !lines.some((line) => /^TAP version \d/.test(line))) return undefined;
  const points = lines.flatMap((line) => {
    const [point, indent, not, title = ""] = POINT.exec(line) ?? [];
    if (point === undefined) return [];
    const status = DIRECTIVE.test(title) ? "skipped" : not ? "failed" : "passed";
    return {
      isTop: indent === "",
      file: "",
      name: title.replace(/\s*(?<!\\)#.*/, "") || "unnamed",
      status,
    } as const;
  });
  const planned = plans.reduce((sum, count) => sum + Number(count), 0);
  const isWhole = plans.length > 0 && planned === points.filter(({ isTop }) => isTop).length;
  const tests = points.map(({ file, name, status }) => ({ file, name, status }));
  return reportOf([{ runner: "TAP" }, ...tests, ...(isWhole ? [{ end: true as const }] : [])]);
}
