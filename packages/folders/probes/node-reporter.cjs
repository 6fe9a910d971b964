const { Transform } = require("node:stream");
const { inFolder, plan, record } = require("./report.cjs");

const titles = [];

function hear({ type, data }) {
  if (type === "test:start") titles.splice(data.nesting, titles.length, data.name);
  if (type !== "test:pass" && type !== "test:fail") return;
  if (type === "test:pass" && data.details?.type === "suite" && !data.skip) return;
  const status = data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed";
  const control = plan.control?.name;
  if (control && data.name.startsWith(control))
    return record({ file: data.name.slice(control.length + 1), name: control, status });
  // A suite fails with its tests, which have their own lines.
  if (data.details?.type === "suite" && data.details.error?.failureType === "subtestsFailed") return;

  const file = inFolder((data.file ?? data.name).replace(/^file:\/\//, ""));
  const isWhole = data.nesting === 0 && inFolder(data.name) === file;
  const name = isWhole ? "" : [...titles.slice(0, data.nesting), data.name].join(" > ");
  return record({ file, name, status, group: data.details?.type === "suite" || undefined });
}

module.exports = new Transform({
  writableObjectMode: true,
  transform(event, _, done) {
    hear(event);
    done();
  },
  flush(done) {
    record({ end: true });
    done();
  },
});
