import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { messageOf } from "#base";
import { GatewayError } from "#client";
import { AgentsPage } from "./agents/page.tsx";
import { Bar } from "./bar.tsx";
import { InboxPage } from "./inbox/page.tsx";
import { RunPage } from "./run/page.tsx";
import { RunsPage } from "./runs/page.tsx";
import { StartPage } from "./runs/start.tsx";
import { apiKey, keepKey, refuseKey } from "./shell/key.ts";
import { type Route, route } from "./shell/route.ts";
import { openSession, SessionContext } from "./shell/session.ts";
import { SignIn } from "./shell/sign-in.tsx";
import { workspace } from "./shell/workspace.ts";
import { TriggersPage } from "./triggers/page.tsx";
import { useCell } from "./ui/cell.ts";
import { useLoad } from "./ui/load.ts";
import { Empty, Failure, Loaded } from "./ui/states.tsx";
import { UsagePage } from "./usage/page.tsx";

export function App() {
  const key = useCell(apiKey);
  return key ? <SignedIn key={key} apiKey={key} /> : <SignIn />;
}

function SignedIn({ apiKey }: { apiKey: string }) {
  const current = useCell(route);
  const workspaceId = useCell(workspace);
  const session = useLoad(() => openSession(apiKey, workspaceId), [apiKey, workspaceId]);
  const { value, error } = session;
  const isRefused = error instanceof GatewayError ? error.status < 429 : error?.code === "invalid_setting";
  useLayoutEffect(() => {
    if (value) keepKey(apiKey);
    else if (error && isRefused) refuseKey(apiKey, error.message);
  }, [value, error]);
  return (
    <Loaded from={session}>
      {(value) => (
        <SessionContext.Provider key={value.me.workspaceId} value={value}>
          <Bar section={current.section} />
          <Guarded key={`${current.section}/${current.id}`} {...current} />
        </SessionContext.Provider>
      )}
    </Loaded>
  );
}

function Guarded(current: Route) {
  const [error, retry] = useErrorBoundary();
  return error ? <Failure message={messageOf(error)} retry={retry} /> : <Page {...current} />;
}

function Page({ section, id, query }: Route) {
  switch (section) {
    case "runs":
      return id ? <RunPage runId={id} query={query} /> : <RunsPage query={query} />;
    case "new":
      return <StartPage />;
    case "inbox":
      return <InboxPage />;
    case "triggers":
      return <TriggersPage query={query} />;
    case "usage":
      return <UsagePage query={query} />;
    case "agents":
      return <AgentsPage agentId={id} query={query} />;
    default:
      return (
        <Empty title="There is no such page">
          <a href="#/runs">Go to the runs</a>
        </Empty>
      );
  }
}
