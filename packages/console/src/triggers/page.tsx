import type { Route } from "../shell/route.ts";
import { useTitle } from "../ui/title.ts";
import { Schedules } from "./schedules.tsx";
import { Webhooks } from "./webhooks.tsx";

export function TriggersPage({ query }: { query: Route["query"] }) {
  useTitle("Triggers");
  return (
    <main class="page narrow">
      <header>
        <h1>Triggers</h1>
        <a href="#/runs?status=sleeping">Sleeping runs</a>
      </header>
      <Schedules query={query} />
      <Webhooks />
    </main>
  );
}
