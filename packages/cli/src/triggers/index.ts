import { type Command, Option } from "commander";
import { DeliveryStatus, WebhookEvent } from "#contracts";
import { agentName, milliseconds, wholeNumber, withClientFlags } from "../flags.ts";

const limit = wholeNumber(1, 1000);

export function declareTriggers(program: Command): void {
  declareSchedules(program.command("schedules").description("list, set, pause and delete schedules"));
  declareWebhooks(program.command("webhooks").description("manage webhooks and their deliveries"));
}

function declareSchedules(schedules: Command): void {
  const code = () => import("./schedules.ts");

  withClientFlags(schedules.command("list", { isDefault: true }))
    .description("list the schedules")
    .option("--after <id>", "continue after this schedule")
    .option("--limit <number>", "how many", limit, 100)
    .action(async (flags) => (await code()).list(flags));
  withClientFlags(schedules.command("set <id> [request]"))
    .description("create or replace a schedule")
    .requiredOption("--cron <expression>", 'such as "0 2 * * *"; a sixth, leading field is seconds')
    .option("--timezone <zone>", "such as Europe/Berlin (default: UTC)")
    .option("--input <file>", "a whole RunInput, as YAML or JSON")
    .option("--agent <id[@version]>", "the agent (default: the config's first)", agentName)
    .addOption(new Option("--overlap <rule>", "while its last run is unfinished").choices(["skip", "allow"]))
    .option("--paused", "start no run until it is resumed")
    .action(async (id, request, flags) => (await code()).set(id, request, flags));
  withClientFlags(schedules.command("show <id>"))
    .description("show its last tick and its next three")
    .action(async (id, flags) => (await code()).show(id, flags));
  for (const action of ["pause", "resume"] as const) {
    withClientFlags(schedules.command(`${action} <id>`))
      .description(`${action} its ticks`)
      .action(async (id, flags) => (await code()).change(action, id, flags));
  }
  withClientFlags(schedules.command("delete <id>"))
    .description("delete a schedule")
    .action(async (id, flags) => (await code()).remove(id, flags));
}

function declareWebhooks(webhooks: Command): void {
  const code = () => import("./webhooks.ts");

  withClientFlags(webhooks.command("list", { isDefault: true }))
    .description("list the webhooks")
    .action(async (flags) => (await code()).list(flags));
  withClientFlags(webhooks.command("create <url>"))
    .description("create a webhook, and print its secret")
    .option("--events <list>", "what it is sent", WebhookEvent.options.join(","))
    .action(async (url, flags) => (await code()).create(url, flags));
  withClientFlags(webhooks.command("rotate <id>"))
    .description("give it a new secret, and print that")
    .option("--overlap <time>", "how long the last secret signs too (default: 1d)", milliseconds)
    .action(async (id, flags) => (await code()).rotate(id, flags));
  withClientFlags(webhooks.command("deliveries <id>"))
    .description("list its deliveries, newest first")
    .addOption(new Option("--status <status>", "only those in this state").choices(DeliveryStatus.options))
    .option("--run <id>", "only this run's")
    .option("--after <delivery>", "continue after this delivery")
    .option("--limit <number>", "how many", limit, 20)
    .action(async (id, flags) => (await code()).deliveries(id, flags));
  withClientFlags(webhooks.command("resend <id> <delivery>"))
    .description("send a delivery again")
    .action(async (id, deliveryId, flags) => (await code()).resend(id, deliveryId, flags));
  withClientFlags(webhooks.command("delete <id>"))
    .description("delete a webhook, with its deliveries")
    .action(async (id, flags) => (await code()).remove(id, flags));
}
