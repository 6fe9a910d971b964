import { parseJson, refuseInexactToolData, SuretyError } from "#base";
import type { Client } from "#client";
import type { RunView } from "#contracts";
import { withClient } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";
import { note, print, printJson } from "../terminal.ts";

type Flags = ClientFlags & { reason?: string; note?: string; call?: string; id?: string };

export function cancel(runId: string, flags: Flags): Promise<void> {
  return operate(
    flags,
    (client) => client.cancel(runId, { reason: flags.reason }),
    ({ result }) =>
      result ? `Run ${runId} has ended: ${result.outcome}.` : `Run ${runId} is being cancelled.`,
  );
}

export function decide(approvalId: string, decision: "approve" | "deny", flags: Flags): Promise<void> {
  return operate(
    flags,
    (client) => client.decide(approvalId, { decision, reason: flags.reason }),
    () => `${decision === "approve" ? "Approved" : "Denied"} ${approvalId}.`,
  );
}

export function resolve(
  runId: string,
  callId: string,
  found: "done" | "not-done",
  flags: Flags,
): Promise<void> {
  const outcome = found === "done" ? "done" : "not_done";
  return operate(
    flags,
    (client) => client.resolve(runId, callId, { outcome, note: flags.note }),
    () => `Recorded that call ${callId} ${found === "done" ? "took effect" : "did not take effect"}.`,
  );
}

export function message(runId: string, text: string, flags: Flags): Promise<void> {
  return operate(
    flags,
    (client) => client.message(runId, text, { callId: flags.call }),
    () => `Sent to run ${runId}.`,
  );
}

export function signal(runId: string, name: string, json: string | undefined, flags: Flags): Promise<void> {
  const payload = json === undefined ? undefined : readPayload(json);
  return operate(
    flags,
    (client) => client.signal(runId, { id: flags.id, name, payload }),
    () => `Sent to run ${runId}.`,
  );
}

function readPayload(json: string): unknown {
  try {
    return parseJson(json, (digits, path) => refuseInexactToolData(digits, ["payload", ...path]));
  } catch (error) {
    if (error instanceof SuretyError) throw error;
    throw new SuretyError(
      "invalid_input",
      `The payload is not JSON. Write it as '{"paid":true}' or '"text"'.`,
    );
  }
}

export function wake(runId: string, flags: Flags): Promise<void> {
  return operate(
    flags,
    (client) => client.wake(runId),
    () => `Woke run ${runId}.`,
  );
}

function operate(flags: Flags, act: (client: Client) => Promise<RunView>, tell: (view: RunView) => string) {
  return withClient(flags, async (client, { isLive }) => {
    const view = await act(client);
    if (flags.json) printJson(view);
    else print(tell(view));
    if (!isLive && !view.result)
      note('No stack is up. The run goes on when one is: start it with "surety dev".');
  });
}
