import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Guard } from "#contracts";
import { hashOf, inParentOf, resolveInFolder } from "#folders";
import { task } from "../call.fixture.ts";
import { inAnotherProcess } from "../elsewhere.fixture.ts";
import { files } from "./index.ts";
import { replaceOnce } from "./replace.ts";

const tools = files();
const hash = (text: string) => hashOf(Buffer.from(text));

describe("read_file", () => {
  it("returns a range of lines with the whole file's hash, and keeps them as evidence", async () => {
    const { call } = task(tools, { files: { "src/a.ts": "one\ntwo\nthree\n" } });
    const result = await call("read_file", { path: "./src/a.ts", startLine: 2 });
    expect(result.text).toBe(`src/a.ts: lines 2-3 of 3, hash ${hash("one\ntwo\nthree\n")}\ntwo\nthree`);
    expect(result.evidence).toMatchObject([{ kind: "file", uri: "file:src/a.ts#L2-L3" }]);
    expect(String(result.proof)).toBe("two\nthree\n");
  });

  it("pages a long file and says where to go on", async () => {
    const { call } = task(tools, { files: { long: `${"x".repeat(99)}\n`.repeat(1000) } });
    expect((await call("read_file", { path: "long" })).text).toMatch(
      /lines 1-(\d+) of 1000.*go on with startLine/,
    );
  });

  it("says plainly what it can't read", async () => {
    const { call, dir } = task(tools, { files: { "a/bin": Buffer.from([1, 0, 2]), huge: "", short: "1\n" } });
    truncateSync(join(dir, "huge"), 2 ** 32);
    execFileSync("mkfifo", [join(dir, "pipe")]);
    symlinkSync("loop", join(dir, "loop"));
    const problems = {
      "a/bin": /binary/,
      huge: /too large/,
      pipe: /not a regular/,
      a: /is a folder/,
      ".": /is a folder/,
      loop: /loop/,
      "no/such": /no file/,
      "a\0b": /NUL/,
    };
    for (const [path, problem] of Object.entries(problems)) {
      await expect(call("read_file", { path })).rejects.toThrow(problem);
    }
    await expect(call("read_file", { path: "short", startLine: 5 })).rejects.toThrow(/has 1 lines/);
  });
});

describe("edit_file", () => {
  const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
  it.each([
    ["CRLF", "a\r\nb\r\nc\r\n", "a\r\nx\r\ny\r\nc\r\n"],
    ["mixed endings", "z\na\nb\r\nc\n", "z\na\nx\r\ny\r\nc\n"],
    ["a BOM", "\uFEFFa\nb\n你好", "\uFEFFa\nx\ny\n你好"],
    ["UTF-16", utf16("a\r\nb\r\n"), utf16("a\r\nx\r\ny\r\n")],
    ["UTF-16BE", utf16("a\nb").swap16(), utf16("a\nx\ny").swap16()],
    ["Latin-1", Buffer.from("a\nb\né", "latin1"), Buffer.from("a\nx\ny\né", "latin1")],
  ])("follows the style of a file with %s and keeps all other bytes", async (_, before, after) => {
    const { call, dir } = task(tools, { files: { f: before } });
    expect((await call("read_file", { path: "f" })).text).toContain("\na\nb");
    await call("edit_file", { path: "f", oldText: "a\nb", newText: "a\nx\ny" });
    expect(readFileSync(join(dir, "f"))).toEqual(Buffer.from(after));
  });

  it("gives the same text whatever the line endings", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r\n", "$&", "😀") });
    const lf = (value: string) => value.replaceAll("\r\n", "\n");
    const property = fc.property(text, text, text, text, (head, old, fresh, tail) => {
      const result = replaceOnce(`${head}<${old}>${tail}`, lf(`<${old}>`), fresh).text;
      expect(lf(result)).toBe(lf(head + fresh + tail));
      expect(result.startsWith(head) && result.endsWith(tail)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("puts $& and $1 in literally, and keeps the mode", async () => {
    const { call, read, dir } = task(tools, { files: { "run.sh": "echo X\n" } });
    chmodSync(join(dir, "run.sh"), 0o750);
    await call("edit_file", { path: "run.sh", oldText: "X", newText: "$& $1 $$" });
    expect(read("run.sh")).toBe("echo $& $1 $$\n");
    expect(statSync(join(dir, "run.sh")).mode & 0o777).toBe(0o750);
  });

  it("refuses text that is missing or stands twice", async () => {
    const { call, dir } = task(tools, { files: { f: "a\na\n" } });
    const edit = (path: string, oldText: string) => call("edit_file", { path, oldText, newText: "" });
    await expect(edit("f", "b")).rejects.toThrow(/not in the file/);
    await expect(edit("f", "a")).rejects.toThrow(/line 1 and again at line 2/);
    await expect(edit("new/f", "a")).rejects.toThrow(/no file/);
    expect(readdirSync(dir)).toEqual(["f"]);
  });
});

describe("compare and swap", () => {
  it("tells a model that invents a hash to leave it out", async () => {
    const { call } = task(tools, { files: { f: "one" } });
    const edit = { path: "f", oldText: "one", newText: "two", expectedHash: "12".repeat(32) };
    await expect(call("edit_file", edit)).rejects.toThrow("Leave expectedHash out");
  });

  it("refuses to change a file that has changed since the task saw it", async () => {
    const { call, put, read } = task(tools, { files: { f: "one" } });
    await call("read_file", { path: "f" });
    put("f", "one, theirs");
    await expect(call("write_file", { path: "f", content: "mine" })).rejects.toThrow(/read it again/);
    await expect(call("edit_file", { path: "f", oldText: "one", newText: "1" })).rejects.toThrow(
      /has changed/,
    );
    await call("write_file", { path: "f", content: "mine", expectedHash: hash("one, theirs") });
    await call("edit_file", { path: "f", oldText: "mine", newText: "ours" });
    expect(read("f")).toBe("ours");
  });

  it("lets a task make again a file that it saw and that is gone", async () => {
    const { call, dir, read } = task(tools);
    await call("write_file", { path: "a/b/f", content: "one" });
    rmSync(join(dir, "a"), { recursive: true });
    await call("write_file", { path: "a/b/f", content: "two" });
    expect(read("a/b/f")).toBe("two");
  });

  it("lets one of two edits from the same hash win, and tells the other", async () => {
    const { call } = task(tools, { files: { f: "a b" } });
    const edits = ["a", "b"].map((oldText) =>
      call("edit_file", { path: "f", oldText, newText: "x", expectedHash: hash("a b") }),
    );
    expect((await Promise.allSettled(edits)).map(({ status }) => status).sort()).toEqual([
      "fulfilled",
      "rejected",
    ]);
  });

  it("loses no edit among several processes", async () => {
    const { dir, read } = task(tools, { files: { f: "END" } });
    const editor = (name: string) =>
      inAnotherProcess(
        dir,
        `for (let n = 0; n < 30; n++) await call(tools.files()[2], { path: "f", oldText: "END", newText: "${name}" + n + "\\nEND" });`,
      ).ended;
    await Promise.all(["a", "b", "c"].map(editor));
    expect(new Set(read("f").split("\n")).size).toBe(91);
    expect(readdirSync(dir)).toEqual(["f"]);
  });

  it("clears the draft of a writer that died", async () => {
    const draft = `.surety-${hash("f").slice(0, 16)}-${crypto.randomUUID()}.tmp`;
    const { call, dir } = task(tools, { files: { [draft]: "half" } });
    utimesSync(join(dir, draft), 1, 1);
    await call("write_file", { path: "f", content: "whole" });
    expect(readdirSync(dir)).toEqual(["f"]);
  });

  it("keeps a replaced file's BOM and CRLF, which the model never saw", async () => {
    const { call, read } = task(tools, { files: { f: "\uFEFFa\r\n" } });
    await call("write_file", { path: "f", content: "b\nc\n" });
    expect(read("f")).toBe("\uFEFFb\r\nc\r\n");
  });
});

describe("the folder's limits", () => {
  it("lets no path or symlink lead out", async () => {
    const outside = task(tools, { files: { secret: "s" } }).dir;
    const { call, dir } = task(tools);
    symlinkSync(outside, join(dir, "door"));
    symlinkSync(join(outside, "new"), join(dir, "dangling"));
    for (const path of [join(outside, "secret"), "../x", "door/secret", "door/a/b", "dangling"]) {
      await expect(call("read_file", { path })).rejects.toThrow(/outside the folder/);
      await expect(call("write_file", { path, content: "x" })).rejects.toThrow(/outside the folder/);
    }
    expect((await call("search_files", { pattern: "s" })).value).toEqual([]);
    expect(readdirSync(outside)).toEqual(["secret"]);
  });

  it("does not follow a symlink that appears after the path was resolved", async () => {
    const { dir } = task(tools);
    const place = await resolveInFolder(dir, "door/f");
    symlinkSync(task(tools).dir, join(dir, "door"));
    await expect(inParentOf(place, { create: true }, async () => "entered")).rejects.toThrow(/ENOTDIR|ELOOP/);
  });

  it("hides what is hidden, but not a folder that lies within it", async () => {
    const { dir } = task(tools, { files: { "data/key": "k", "data/checkout/a": "k" } });
    const rules = { hidden: [join(dir, "data")] };
    const { call } = task(tools, { dir, rules });
    await expect(call("read_file", { path: "data/key" })).rejects.toThrow(/out of reach/);
    expect((await call("search_files", { pattern: "k" })).value).toEqual([]);
    const checkout = task(tools, { dir: join(dir, "data/checkout"), rules });
    expect((await checkout.call("list_files", {})).value).toEqual(["a"]);
  });

  it("refuses writes that are sure to be wrong, under any name", async () => {
    const guards: Guard[] = [{ kind: "protect", source: "caller", globs: ["src/keep.ts"] }];
    const { call, dir } = task(tools, {
      files: { "src/keep.ts": "" },
      rules: { guards, confineTo: ["src"], foreign: ["src/theirs/**"] },
    });
    symlinkSync("keep.ts", join(dir, "src/alias"));
    const problems = {
      "src/keep.ts": /protected/,
      "src/alias": /protected/,
      "docs/a": /write scope/,
      "src/theirs/a": /another task/,
      "src/.git/config": /git/,
    };
    for (const [path, problem] of Object.entries(problems)) {
      await expect(call("write_file", { path, content: "x" })).rejects.toThrow(problem);
    }
    expect(existsSync(join(dir, "docs"))).toBe(false);
  });

  it("only warns where the baseline must decide", async () => {
    const { call } = task(tools, {
      rules: {
        guards: [
          { kind: "protectExisting", source: "agent", globs: ["test"] },
          { kind: "writeScope", source: "caller", globs: ["test"] },
        ],
      },
    });
    const write = async (path: string) => (await call("write_file", { path, content: "x" })).text;
    expect(await write("test/new.js")).not.toContain("Warning");
    expect(await write("test/new.js")).toContain("if this file was there before");
    expect(await write("build/out")).toContain("outside the write scope");
  });
});

describe("listing and searching", () => {
  const repository = {
    ".gitignore": "\uFEFFbuild/\r\n*.log\r\n",
    ".git/config": "needle",
    "build/out.js": "needle",
    "src/.gitignore": "!keep.log",
    "src/a.ts": "hay\r\n  a Needle\r\n",
    "src/b.bin": "needle\0",
    "src/drop.log": "needle",
    "src/keep.log": "needle",
  };

  it("leaves out what git ignores, unless asked for by name", async () => {
    const { call } = task(tools, { files: repository });
    const list = async (args: object) => (await call("list_files", args)).value;
    expect(await list({ path: "src" })).toEqual(["src/.gitignore", "src/a.ts", "src/b.bin", "src/keep.log"]);
    expect(await list({ glob: "*.{ts,js}" })).toEqual(["src/a.ts"]);
    expect(await list({ path: "build" })).toEqual(["build/out.js"]);
  });

  it("finds lines in text files", async () => {
    const result = await task(tools, { files: repository }).call("search_files", {
      pattern: "needle$",
      ignoreCase: true,
    });
    expect(result.text).toBe("src/a.ts:2: a Needle\nsrc/keep.log:1: needle");
  });

  it("stops at too many matches, and at a pattern that would never end", async () => {
    const { call } = task(tools, { files: { f: `${"a".repeat(60)}!\n`.repeat(500) } });
    expect((await call("search_files", { pattern: "a" })).facts).toEqual({ count: 200, complete: false });
    await expect(call("search_files", { pattern: "^(a+)+$" })).rejects.toThrow(/too long/);
    await expect(call("search_files", { pattern: "(" })).rejects.toThrow(/Invalid regular expression/);
  });
});
