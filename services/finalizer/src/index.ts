import type { Secret } from "#contracts";
import { openSecrets, type Runtime, type Subscription, startActor } from "#runtime";
import { finalizerHandlers } from "./handlers.ts";

export type FinalizerOptions = { slots?: number; secrets?: Record<string, Secret> };

/** The only service that ends a task or a run. */
export function startFinalizer(runtime: Runtime, options: FinalizerOptions = {}): Promise<Subscription> {
  return startActor(runtime, {
    mailboxes: ["finalizer"],
    slots: options.slots ?? 64,
    handlers: finalizerHandlers(runtime, openSecrets(options.secrets)),
  });
}
