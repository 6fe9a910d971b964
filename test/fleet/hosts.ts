import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";

const ip = (words: string) => execFileSync("ip", words.split(" "));

/**
 * A network namespace with one cable to this machine, which takes root. Of this machine it reaches only the loopback
 * ports that `env` names, and the `env` that it returns names them by the cable's address.
 */
export async function addHost(index: number, env: Record<string, string>) {
  const name = `sy${process.pid}h${index}`;
  // From the range that is set aside for tests of networks.
  const [near, far] = [1, 2].map((end) => `198.18.${process.pid % 256}.${4 * index + end}`);
  ip(`netns add ${name}`);
  ip(`link add ${name} type veth peer name cable netns ${name}`);
  ip(`addr add ${near}/30 dev ${name}`);
  ip(`link set ${name} up`);
  for (const words of [`addr add ${far}/30 dev cable`, "link set cable up", "link set lo up"])
    ip(`-n ${name} ${words}`);

  const ports = new Set(JSON.stringify(env).match(/(?<=127\.0\.0\.1:)\d+/g));
  const relays = await Promise.all([...ports].map((port) => relay(near, Number(port))));
  return {
    env: JSON.parse(JSON.stringify(env).replaceAll("127.0.0.1:", `${near}:`)),
    /** Goes before a command that is to run there. */
    launcher: ["nsenter", `--net=/run/netns/${name}`],
    unplug: () => ip(`link set ${name} down`),
    plugIn: () => ip(`link set ${name} up`),
    remove() {
      for (const server of relays) server.close();
      ip(`link del ${name}`);
      ip(`netns del ${name}`);
    },
  };
}

async function relay(address: string, port: number) {
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: "127.0.0.1", port, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ])
      from.on("error", () => to.destroy()).pipe(to);
  });
  await once(server.listen(port, address), "listening");
  return server;
}
