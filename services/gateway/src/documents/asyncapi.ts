import type { z } from "zod";
import { Rejection, RunInput, SignalMessage } from "#contracts";
import { Components, named } from "./schemas.ts";

const workspaceId = {
  description: "The workspace. NATS's permission on the subject is the authority for it.",
};

export function asyncApi() {
  const components = new Components("#/components/schemas/", "draft-7");
  const message = (schema: z.ZodType, contentType = "application/json") => ({
    contentType,
    payload: components.of(schema),
  });
  const cloudEvent = (name: string) => message(named(name), "application/cloudevents+json");
  const operation = (action: "send" | "receive", channel: string) => ({
    action,
    channel: { $ref: `#/channels/${channel}` },
  });
  return {
    asyncapi: "3.0.0",
    info: { title: "Surety", version: "1", description: "Surety's public subjects on NATS JetStream." },
    channels: {
      input: {
        address: "surety.v1.input.{workspaceId}",
        description:
          "A RunInput needs a userId, and a runId unless it is in a CloudEvent. Only run.accepted means accepted.",
        parameters: { workspaceId },
        messages: {
          bare: message(RunInput.required({ runId: true, userId: true })),
          cloudEvent: cloudEvent("InputCloudEvent"),
        },
      },
      signal: {
        address: "surety.v1.signal.{workspaceId}",
        description: "A signal for a run. A repeat with the same id changes nothing.",
        parameters: { workspaceId },
        messages: { signal: message(SignalMessage) },
      },
      rejected: {
        address: "surety.v1.rejected.{workspaceId}",
        description: "Why an input or a signal was refused.",
        parameters: { workspaceId },
        messages: { rejection: message(Rejection) },
      },
      events: {
        address: "surety.v1.events.{workspaceId}.{runId}.{type}",
        description: "Every event, at least once and in order within a run.",
        parameters: {
          workspaceId,
          runId: { description: "The run." },
          type: { description: "The event's type. It is two tokens, such as run.finished." },
        },
        messages: { event: cloudEvent("FeedEvent") },
      },
    },
    operations: {
      takeInput: operation("receive", "input"),
      takeSignal: operation("receive", "signal"),
      rejectInput: operation("send", "rejected"),
      publishEvent: operation("send", "events"),
    },
    components: { schemas: components.schemas },
  };
}
