import { expect, it } from "vitest";
import { defineTool, z } from "../packages/host/src/public.ts";
import { call, together } from "../packages/testing/src/index.ts";
import { judging } from "./support/judge.ts";
import { startWorld } from "./support/world.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

const TEXTS: [text: string, mediaType: string, bytes: Buffer][] = [
  ["grün 茶", "text/plain", utf16("grün 茶")],
  ["blå 茶", "text/csv; charset=utf-8", utf16("blå 茶").swap16()],
  ["no märk", "text/plain; charset=UTF-16LE", Buffer.from("no märk", "utf16le")],
  ["5 €", 'text/plain; charset="windows-1252"', Buffer.from([0x35, 0x20, 0x80])],
  ["日本", "text/plain; charset=shift_jis", Buffer.from([0x93, 0xfa, 0x96, 0x7b])],
  ["süß 茶\uFFFD", "text/plain", Buffer.concat([Buffer.from("süß 茶"), Buffer.from([0xff])])],
  ["naïve", "text/plain; charset=unheard-of", Buffer.from("naïve")],
];

it("reads an attachment in its own encoding, in the request and through read_output", async () => {
  const readAll = ({ user }) =>
    together(...[...user.matchAll(/ref (\w{64})/g)].map(([, ref]) => call("read_output", { ref })));
  const world = await startWorld({ script: [readAll, "Done."] });
  const { artifacts } = world.client;
  // The label of an earlier upload must not count.
  await artifacts.upload(TEXTS[4][2], { mediaType: "text/plain" });
  const attachments = await Promise.all(
    TEXTS.map(([, mediaType, bytes]) => artifacts.upload(bytes, { mediaType })),
  );
  await world.run({ attachments });

  const [first, second] = world.model.requests;
  for (const [text] of TEXTS) expect(first.user).toContain(`\n${text}\n`);
  expect(second.results.map((result) => result.split("\n")[0])).toEqual(TEXTS.map(([text]) => text));
});

it("names the cause where a legacy encoding is not declared, instead of guessing", async () => {
  const bytes = Buffer.from("café", "latin1");
  const world = await startWorld({ script: ["Done."], folder: { "old.log": bytes } });
  const attachments = [await world.client.artifacts.upload(bytes, { mediaType: "text/plain" })];
  const acceptance = [{ id: "log", check: { kind: "file", path: "old.log", contains: "café" } }];
  const run = await world.run({ attachments, contract: { acceptance }, budget: { maxRepairs: 0 } });

  expect(world.model.requests[0].user).toContain("not valid UTF-8 and names no other charset");
  expect(JSON.stringify(run.of("validation.failed"))).toContain("is not valid UTF-8. Save it as UTF-8");
});

it("shows a judge the text of a checked file in UTF-16, without its secrets", async () => {
  const folder = {
    "wide.log": utf16("grün, hunter2-hunter2"),
    "data.bin": Buffer.from("\x00\xff packed", "latin1"),
  };
  const world = await startWorld({
    script: judging(["Done."]),
    folder,
    config: { secrets: { KEY: "hunter2-hunter2" } },
  });
  const acceptance = [
    ...Object.keys(folder).map((path, index) => ({ id: `file-${index}`, check: { kind: "file", path } })),
    { id: "good", check: { kind: "judge", statement: "The logs are good." } },
  ];
  const run = await world.run({ contract: { acceptance } });

  const { user } = world.model.requests.at(-1);
  expect(user).toContain("grün, [secret KEY]");
  expect(user).not.toContain("packed");
  const [{ uri, artifact }] = run.of("judgement.given")[0].evidence;
  expect([uri, await world.download(artifact)]).toEqual(["judgement:@root/2", user]);
});

it("reads back a string that a tool stored under the charset that it came in", async () => {
  const fetchPage = defineTool({
    name: "fetch_page",
    description: "Keeps a page.",
    input: z.object({}),
    run: (_, { store }) => store("café", { mediaType: "text/html; charset=iso-8859-1" }).sha256,
  });
  const script = [call("fetch_page"), ({ last }) => call("read_output", { ref: last }), "Done."];
  const world = await startWorld({ script, tools: [fetchPage] });
  await world.run();

  expect(world.model.requests[2].last).toMatch(/^café\n/);
});
