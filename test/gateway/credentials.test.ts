import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AckPolicy } from "nats";
import { describe, expect, it, onTestFinished } from "vitest";
import { connectNats, migrate } from "../../packages/adapters/src/index.ts";
import { freshStore, openForTest, sessionOn } from "../../packages/adapters/src/postgres/postgres.fixture.ts";
import { removeDataFolder, startPostgres } from "../../packages/stack/src/index.ts";
import { freshFolder } from "../support/fresh.ts";
import { natsWith } from "../support/nats.ts";
import { OPENSSL } from "../support/programs.ts";
import { gatewayOn, refusalOf } from "./gateway.fixture.ts";
import { eventually, gatewayBetween, outsiderOn } from "./nats.fixture.ts";

/** Self-signed, so it is its own authority. */
function certificate() {
  const dir = freshFolder();
  const [certFile, keyFile] = [join(dir, "cert.pem"), join(dir, "key.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1,DNS:localhost";
  execFileSync("openssl", [...request.split(" "), "-out", certFile, "-keyout", keyFile], { stdio: "pipe" });
  return { certFile, keyFile };
}

describe("NATS", () => {
  it("with the documented permissions lets a publisher into its own workspace and no further", async () => {
    const manual = readFileSync(new URL("../../docs/nats.md", import.meta.url), "utf8");
    const [, documented] = /```conf\n(.*?)```/s.exec(manual);
    const { host } = await natsWith(`SURETY_PASSWORD: ours\nACME_PASSWORD: theirs\n${documented}`);
    const gateway = await gatewayBetween((await freshStore()).url, { url: `nats://surety:ours@${host}` });
    await gateway.client.workspaces.create("acme");
    const operator = await outsiderOn(`nats://surety:ours@${host}`);
    await (await operator.connection.jetstreamManager()).consumers.add("SURETY_EVENTS", {
      durable_name: "acme",
      filter_subject: "surety.v1.events.acme.>",
      ack_policy: AckPolicy.Explicit,
    });
    const acme = await outsiderOn(`nats://acme:theirs@${host}`, { inboxPrefix: "_INBOX_acme" });
    const rejections = acme.connection.subscribe("surety.v1.rejected.acme", { max: 1 });
    await gateway.client.submit({ runId: "ours", request: "Hi" });

    await acme.publish({ runId: "r1", userId: "ann", request: "Hi" }, "acme");
    await acme.publish({ runId: "r2", userId: "ann", request: "Hi", workspaceId: "default" }, "acme");
    const first = await (await acme.connection.jetstream().consumers.get("SURETY_EVENTS", "acme")).next();
    expect([first.subject, await first.ackAck()]).toEqual(["surety.v1.events.acme.r1.run.accepted", true]);
    for await (const rejection of rejections)
      expect(rejection.json()).toMatchObject({ runId: "r2", code: "forbidden" });

    // NATS 2.14 and later can put a domain and an account's hash before the stream.
    const longAck = (consumer) => `$JS.ACK._.hash.SURETY_EVENTS.${consumer}.1.1.1.1.0`;
    await expect(acme.connection.request(longAck("acme"))).rejects.toMatchObject({ code: "503" });

    const denied = { code: "PERMISSIONS_VIOLATION" };
    for (const subject of [
      longAck("another"),
      // NATS would take each for an ack of the other consumer, which can also ask for its next message.
      "$JS.ACK.SURETY_EVENTS.another.SURETY_EVENTS.acme.1.1.1",
      "$JS.ACK.SURETY_EVENTS.acme.SURETY_EVENTS.another.1.1.1.1.0",
      "surety.v1.input.default",
      "surety.v1.events.acme.r1.run.finished",
      "surety.internal.mailbox.planner",
      "$JS.API.STREAM.INFO.SURETY_EVENTS",
    ])
      await expect(acme.connection.request(subject, "{}")).rejects.toMatchObject(denied);
    for (const subject of [
      "surety.v1.events.>",
      "surety.v1.rejected.default",
      "surety.internal.>",
      "_INBOX.>",
    ])
      expect(await new Promise((callback) => acme.connection.subscribe(subject, { callback }))).toMatchObject(
        denied,
      );
  });

  it.runIf(OPENSSL)(
    "is reached over mutual TLS with a password, and refused in one line with a wrong one or a wrong authority",
    async () => {
      const [server, client] = [certificate(), certificate()];
      const { host } = await natsWith(`
      authorization { user: surety, password: "p@ss/word" }
      tls { cert_file: "${server.certFile}", key_file: "${server.keyFile}", ca_file: "${client.certFile}", verify: true }`);
      const url = `tls://surety:p%40ss%2Fword@${host}`;
      const tls = { ...client, caFile: server.certFile };
      const nats = await connectNats({ url, tls });
      expect(await nats.depth("planner").finally(() => nats.close())).toBe(0);

      for (const wrong of [
        { url: `tls://surety:guess@${host}`, tls },
        { url, tls: client },
        { url, tls: { ...tls, caFile: `${tls.caFile}.missing` } },
      ]) {
        const { code, message } = await refusalOf(
          connectNats({ ...wrong, signal: AbortSignal.timeout(10_000) }),
        );
        expect(code).toBe("nats_refused");
        expect(message).not.toMatch(/guess|p%40ss|p@ss|\n/);
      }
    },
  );
});

describe("Postgres", () => {
  it.runIf(OPENSSL)(
    "is reached over verified TLS, and refused in one line with a wrong authority or password",
    async () => {
      const dataDir = freshFolder();
      const server = await startPostgres({ dataDir });
      onTestFinished(() => server.stop().then(() => removeDataFolder(dataDir)));
      const query = await sessionOn(server.url);
      const [{ data_directory: home }] = await query("show data_directory");
      const { certFile, keyFile } = certificate();
      for (const [from, to] of [
        [certFile, join(home, "server.crt")],
        [keyFile, join(home, "server.key")],
      ]) {
        copyFileSync(from, to);
        chownSync(to, statSync(home).uid, statSync(home).gid);
        chmodSync(to, 0o600);
      }
      writeFileSync(join(home, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
      await query("alter system set ssl = on");
      await query("select pg_reload_conf()");
      await eventually(() => query("show ssl")).toEqual([{ ssl: "on" }]);

      const trusting = (authority) => `${server.url}?sslmode=verify-full&sslrootcert=${authority}`;
      await migrate(trusting(certFile));
      const { client } = await gatewayOn({ store: await openForTest({ url: trusting(certFile) }) });
      expect(await client.submit({ runId: "r1", request: "Hi" })).toEqual({ runId: "r1" });

      const { password } = new URL(server.url);
      for (const url of [
        server.url,
        trusting(certificate().certFile),
        trusting(certFile).replace(password, "guess"),
      ]) {
        const { code, message } = await refusalOf(openForTest({ url }));
        expect(code).toBe("database_refused");
        expect(message).not.toMatch(new RegExp(`${password}|guess|\n`));
      }
    },
  );

  it("that turns a running gateway away is an outage to its callers, not a fault of their input", async () => {
    const { url: ownersUrl, query } = await freshStore();
    const url = new URL(ownersUrl);
    url.username = url.pathname.slice(1);
    await query(`create role ${url.username} login password '${url.password}' in role surety`);
    const { send } = await gatewayOn({ store: await openForTest({ url: url.href }) });
    const submit = async () => (await send("POST /v1/runs", { json: { request: "Hi" } })).status;

    await query(`alter role ${url.username} password 'rotated'`);
    await query(
      `select pg_terminate_backend(pid, 5000) from pg_stat_activity where usename = '${url.username}'`,
    );
    expect([await submit(), await submit()]).toEqual([503, 503]);
    await query(`alter role ${url.username} password '${url.password}'`);
    expect(await submit()).toBe(202);
  });
});
