import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import type { Memory } from "#runtime";
import { AWKWARD, artifactOf, memoryOf, note, type OpenSubject, START, script } from "./runs.fixture.ts";

export function describeArtifacts(open: OpenSubject) {
  describe("artifacts", () => {
    const noise = new Uint8Array(createHash("sha512").update("noise").digest());
    const samples = [
      artifactOf(""),
      artifactOf(noise),
      artifactOf("line\n".repeat(99)),
      artifactOf("page\n".repeat(7_000)),
    ];

    it.each(["uploaded", "committed"])(
      "come back byte for byte when %s, in their workspace only",
      async (way) => {
        const { store } = await open();
        const twice = [...samples, ...samples];
        if (way === "uploaded") for (const artifact of twice) await store.artifacts.put("acme", artifact);
        else
          await Promise.all(
            ["a", "b"].map((id) => script(store, id).add([note()], {}, { artifacts: twice })),
          );
        for (const artifact of samples) {
          const { sha256, bytes } = artifact.ref;
          expect(await store.artifacts.get("acme", sha256)).toStrictEqual(artifact);
          expect(await store.artifacts.size("acme", sha256)).toBe(bytes);
          expect(await store.artifacts.get("elsewhere", sha256)).toBeUndefined();
          expect(await store.artifacts.size("elsewhere", sha256)).toBeUndefined();
        }
      },
    );

    it.each([
      [
        "noise",
        createHash("shake256", { outputLength: 3 * 2 ** 18 })
          .update("noise")
          .digest(),
      ],
      ["text", Buffer.from(Array.from({ length: 400_000 }, (_, line) => `line ${line}\n`).join(""))],
    ])("can be read from any byte when they are large: %s", async (_, content) => {
      const { store } = await open();
      const artifact = artifactOf(content);
      await script(store, "r").add([note()], {}, { artifacts: [artifact] });
      const opened = await store.artifacts.open("acme", artifact.ref.sha256);
      expect(opened.ref).toEqual(artifact.ref);
      for (const from of [0, 300_001, content.length - 1])
        expect((await buffer(opened.read(from))).equals(content.subarray(from)), `from ${from}`).toBe(true);
      expect(content.equals((await store.artifacts.get("acme", artifact.ref.sha256)).content)).toBe(true);
    });

    it("keep the name and type under which they were first stored", async () => {
      const { store } = await open();
      const { ref, content } = artifactOf("a,b");
      const first = { ref: { ...ref, name: "表.csv", mediaType: "text/csv" }, content };
      await script(store, "r").add([note()], {}, { artifacts: [first] });
      await store.artifacts.put("acme", { ref, content });
      expect(await store.artifacts.get("acme", ref.sha256)).toEqual(first);
    });
  });
}

export function describeMemories(open: OpenSubject) {
  async function remembering(...memories: Memory[]) {
    const { store } = await open();
    await script(store, "r").add([note()], {}, { memories });
    return store.memories;
  }
  const ann = { workspaceId: "acme", userId: "ann" };
  const ids = (memories: Memory[]) => memories.map(({ id }) => id);

  describe("memories", () => {
    it("are found by any shared word, best match first, by their owner alone", async () => {
      const memories = await remembering(
        memoryOf("both", "Prefers green tea"),
        memoryOf("one", "Tea, never coffee"),
        memoryOf("none", "Lives in Oslo"),
        memoryOf("bo", "Green tea", { userId: "bo" }),
        memoryOf("far", "Green tea", { workspaceId: "elsewhere" }),
      );
      expect(ids(await memories.search(ann, "GREEN tea's or tea?", 9))).toEqual(["both", "one"]);
      expect(ids(await memories.search(ann, "green tea", 1))).toEqual(["both"]);
      expect(await memories.search(ann, "' & !( \0", 9)).toEqual([]);
    });

    it("are found in Chinese and Japanese", async () => {
      const memories = await remembering(
        memoryOf("zh", "用户喜欢喝绿茶"),
        memoryOf("ja", "東京都に住んでいます"),
      );
      expect(ids(await memories.search(ann, "推荐一种绿茶", 9))).toEqual(["zh"]);
      expect(ids(await memories.search(ann, "東京の天気", 9))).toEqual(["ja"]);
    });

    it("skip a text that their owner has, and are listed newest first and deleted", async () => {
      const oldest = memoryOf("a", AWKWARD);
      const memories = await remembering(
        memoryOf("c", "Newest", { at: START + 1 }),
        oldest,
        memoryOf("again", AWKWARD),
        memoryOf("b", AWKWARD, { userId: "bo" }),
      );
      expect(ids(await memories.list({ workspaceId: "acme", limit: 9 }))).toEqual(["c", "b", "a"]);
      expect(ids(await memories.list({ workspaceId: "acme", after: "c", limit: 1 }))).toEqual(["b"]);
      expect(await memories.delete("elsewhere", "c")).toBe(false);
      expect(await memories.delete("acme", "c")).toBe(true);
      expect(await memories.list({ ...ann, limit: 9 })).toEqual([oldest]);
    });
  });
}
