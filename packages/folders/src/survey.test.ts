import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { matcher } from "#base";
import { RULES_FILE } from "#contracts";
import { freshFolder } from "../../../test/support/fresh.ts";
import { openFolders } from "./folders.ts";
import { folderWith, runIn } from "./run.fixture.ts";

describe("a survey", () => {
  it("reads the rules and the notes as Windows saves them", async () => {
    const files = {
      [RULES_FILE]: "\uFEFFgates:\r\n  - npm test\r\n",
      "AGENTS.md": Buffer.from("\uFEFFПиши тесты.\r\n", "utf16le"),
    };
    const run = runIn({ dir: folderWith(files) });
    const { rules, notes } = await run.survey();
    expect(rules).toEqual({ gates: ["npm test"] });
    expect(run.contentOf(notes).toString()).toBe("Пиши тесты.\n");
  });

  it("gives a new workspace its folder, and keeps nothing of its own", async () => {
    const [dir, dataDir] = [join(freshFolder(), "new"), freshFolder()];
    expect(await runIn({ dir, dataDir }).survey()).toEqual({
      alwaysProtected: [RULES_FILE, "surety.config.*"],
    });
    expect([existsSync(dir), existsSync(join(dataDir, "folders"))]).toEqual([true, false]);
  });

  it("refuses bad rules, and rules outside the folder", async () => {
    const run = runIn({ dir: folderWith({ [RULES_FILE]: "gatez: []" }) });
    await expect(run.survey()).rejects.toThrow(/gatez/);
    run.sh(`ln -sf ${folderWith({ rules: "" })}/rules ${RULES_FILE}`);
    await expect(run.survey()).rejects.toThrow(/leads outside the folder/);
  });

  it("bounds the notes, and passes over notes outside the folder", async () => {
    const run = runIn({ dir: folderWith({ "AGENTS.md": "a".repeat(100_000) }) });
    expect((await run.survey()).notes?.bytes).toBeLessThan(33_000);
    run.sh(`ln -sf ${folderWith({ secret: "key" })}/secret AGENTS.md`);
    expect((await run.survey()).notes).toBeUndefined();
  });

  it("protects the config file when it lies in the folder, whatever its name", async () => {
    const name = "!ops (old)/[a]{b,c}.ts";
    const dir = folderWith({ [name]: "" });
    const configFile = join(dir, name);
    const isProtected = matcher((await runIn({ dir, configFile }).survey()).alwaysProtected);
    expect([name, "surety.config.mjs", "src/a.ts"].map(isProtected)).toEqual([true, true, false]);
    expect((await runIn({ configFile }).survey()).alwaysProtected).toHaveLength(2);
  });
});

describe("a marker", () => {
  const markerIn = (dataDir: string) =>
    openFolders({ dataDir, repositories: {}, workspaceDir: () => dataDir }).marker("default");

  it("is the same for executors on one volume, even as they start together, and not on another", async () => {
    const shared = freshFolder();
    const markers = await Promise.all([shared, shared, shared, freshFolder()].map(markerIn));
    expect(markers.map((marker) => marker === markers[0])).toEqual([true, true, true, false]);
  });
});
