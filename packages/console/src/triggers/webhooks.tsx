import { useState } from "preact/hooks";
import { DeliveryStatus, type DeliveryView, type WebhookView } from "#contracts";
import { hrefOf } from "../shell/route.ts";
import { useScope, useSession } from "../shell/session.ts";
import { Confirm } from "../ui/confirm.tsx";
import { counted, legible } from "../ui/format.ts";
import { useLoad } from "../ui/load.ts";
import { Ago, Badge, Section, Switch } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";

const PAGE = 20;

export function Webhooks() {
  const { client } = useSession();
  const may = useScope("admin");
  const webhooks = useLoad(async () => (may ? client.webhooks.list() : []), [client], { everyMs: 10_000 });
  return (
    <Section title="Webhooks">
      <Loaded from={webhooks}>
        {(all) =>
          all.length > 0 ? (
            all.map((webhook) => <Webhook key={webhook.id} {...webhook} />)
          ) : (
            <p class="muted">{may ? "There are none." : "Webhooks need a key with the scope “admin”."}</p>
          )
        }
      </Loaded>
    </Section>
  );
}

function Webhook({ id, url, events }: WebhookView) {
  const { client } = useSession();
  const [{ kind, after }, show] = useState<{ kind: string; after?: string }>({ kind: "all" });
  const query = { status: DeliveryStatus.safeParse(kind).data, after, limit: PAGE };
  const page = useLoad(() => client.webhooks.deliveries(id, query), [kind, after], { everyMs: 3000 });
  return (
    <article class="card" aria-label={`Webhook ${url}`}>
      <code class="prose">{legible(url)}</code>
      <p class="muted">{events.join(", ")}</p>
      <Switch
        label="Deliveries"
        choices={["all", ...DeliveryStatus.options]}
        chosen={kind}
        onChoose={(chosen) => show({ kind: chosen })}
      />
      <Loaded from={page}>
        {({ deliveries, next }) => (
          <>
            {deliveries.length === 0 && <p class="muted">There is no such delivery.</p>}
            <ul class="clauses">
              {deliveries.map((delivery) => (
                <Delivery key={delivery.id} webhookId={id} {...delivery} />
              ))}
            </ul>
            <div class="actions">
              {after && <button onClick={() => show({ kind })}>Newest</button>}
              {next && <button onClick={() => show({ kind, after: next })}>Older</button>}
            </div>
          </>
        )}
      </Loaded>
    </article>
  );
}

function Delivery(delivery: DeliveryView & { webhookId: string }) {
  const { client } = useSession();
  const { webhookId, id, event, runId, seq, status, attempts, createdAt, lastAttempt, nextAttemptAt } =
    delivery;
  const answer = lastAttempt?.error ?? lastAttempt?.statusCode;
  return (
    <li>
      <Badge of={status} />
      <div class="row top">
        <p class="grow">
          <a href={hrefOf(`runs/${runId}`, { at: seq })}>{event}</a> <Ago at={createdAt} />
          <span class="muted">
            {legible(`, ${counted(attempts, "attempt")}${answer ? `: ${answer}` : ""}`)}
          </span>
          {nextAttemptAt && (
            <span class="muted">
              . Next <Ago at={nextAttemptAt} />
            </span>
          )}
        </p>
        <Confirm
          verb="Send again"
          question={`Send ${event} again?`}
          tone="primary"
          onConfirm={() => client.webhooks.resend(webhookId, id)}
        >
          It is about run <code>{runId}</code>, and keeps its id, by which the receiver can tell a repeat.
        </Confirm>
      </div>
    </li>
  );
}
