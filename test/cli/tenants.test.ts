import { once } from "node:events";
import { serve } from "@hono/node-server";
import { expect, it, onTestFinished } from "vitest";
import { freshStore } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { exchange, spend } from "../../packages/adapters/src/store/contract/usage.fixture.ts";
import { createProgram } from "../../packages/cli/src/program.ts";
import { WORKSPACE_HEADER } from "../../packages/contracts/src/index.ts";
import { gatewayOn, OPERATOR_KEY } from "../gateway/gateway.fixture.ts";
import { surety } from "../support/stack.ts";

it("offers --workspace on every command that has to do with one", () => {
  const without = (command) => [
    ...(command.commands.length === 0 && !command.options.some(({ long }) => long === "--workspace")
      ? [command.name()]
      : []),
    ...command.commands.flatMap(without),
  ];
  expect(without(createProgram()).sort().join(" ")).toBe(
    "deploy dev doctor init migrate rebuild release-folder serve verify",
  );
});

it("shows a workspace's usage, before and after a user is erased", async () => {
  const { store } = await freshStore();
  const { url } = await gatewayOn({ store, workspaces: ["acme"] });
  await spend(store, "a", exchange(1, 1));
  await spend(store, "b", exchange(1, 2), { userId: "bo" });
  const cli = (line) => surety(line.split(" "), { env: { SURETY_URL: url, SURETY_API_KEY: OPERATOR_KEY } });

  const [erased, mistyped, ungrouped] = await Promise.all([
    cli("users erase ann --workspace acme"),
    cli("users erase bo --workspace acne"),
    cli("usage --by colour"),
  ]);
  expect(erased.stdout).toBe("Erased ann, with 1 run, 0 schedules and 0 memories.\n");
  expect(mistyped).toMatchObject({ code: 2, stderr: expect.stringContaining('no workspace "acne"') });
  expect(ungrouped).toMatchObject({ code: 2, stderr: expect.stringContaining("label.NAME") });
  expect(
    (await cli("usage --by user --workspace acme")).stdout.replace(/ +/g, " ").split("\n").slice(1),
  ).toEqual(["(erased) 1 10 1 $1.0000", "bo 1 20 2 $2.0000", "(total) 2 30 3 $3.0000", ""]);
});

it("keeps to the workspace's keys on a gateway that ignores the header, as the first release's does", async () => {
  const { gateway, client } = await gatewayOn({ workspaces: ["acme"] });
  function fetch(request) {
    const headers = new Headers(request.headers);
    headers.delete(WORKSPACE_HEADER);
    return gateway.fetch(new Request(request, { headers }));
  }
  const server = serve({ fetch, hostname: "127.0.0.1", port: 0 });
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const env = { SURETY_URL: `http://127.0.0.1:${server.address().port}`, SURETY_API_KEY: OPERATOR_KEY };
  const cli = async (...args) =>
    JSON.parse((await surety(["keys", ...args, "--workspace=acme", "--json"], { env })).stdout);

  const { id, workspaceId } = await cli("create", "shop");
  expect(workspaceId).toBe("acme");
  expect(await cli("list")).toMatchObject({ keys: [{ id }] });
  await cli("revoke", id);
  expect(await client.keys.list("acme")).toEqual([]);
});
