import { useState } from "preact/hooks";
import { runsInNeed } from "./inbox/needs.ts";
import { signOut } from "./shell/key.ts";
import mark from "./shell/mark.svg";
import { go } from "./shell/route.ts";
import { reachable, useScope, useSession } from "./shell/session.ts";
import { chooseWorkspace } from "./shell/workspace.ts";
import { useCell } from "./ui/cell.ts";
import { Dialog } from "./ui/dialog.tsx";
import { useKeys } from "./ui/keys.ts";
import { useLoad } from "./ui/load.ts";

const SHORTCUTS = [
  ["r", "Runs"],
  ["i", "Inbox"],
  ["a", "Agents"],
  ["n", "New run"],
  ["/", "Filter the list or the timeline"],
  ["j", "Next run or event"],
  ["k", "Previous run or event"],
  ["l", "Back to the latest event"],
  ["f", "Fork from this event"],
  ["t", "Switch between the transcript and the events"],
  ["?", "This list"],
];

const MOST_COUNTED = 99;

export function Bar({ section }: { section: string }) {
  const { client, me, workspaces } = useSession();
  const [showsKeys, showKeys] = useState(false);
  const maySubmit = useScope("submit");
  const waiting = useLoad(() => runsInNeed(client, MOST_COUNTED), [client], { everyMs: 5000 }).value;
  useKeys({
    r: () => go("runs"),
    i: () => go("inbox"),
    a: () => go("agents"),
    ...(maySubmit && { n: () => go("new") }),
    "?": () => showKeys(true),
  });
  function switchTo(workspaceId: string) {
    // An id in the address would name something of the last workspace.
    go(section);
    chooseWorkspace(workspaceId);
  }

  const link = (name: string) => ({
    href: `#/${name}`,
    "aria-current": section === name ? ("page" as const) : undefined,
  });

  return (
    <header class="bar">
      <a class="brand" href="#/runs" aria-label="Surety">
        <img src={mark} alt="" /> <span class="wide-only">Surety</span>
      </a>
      <nav aria-label="Sections">
        <a {...link("runs")}>Runs</a>
        <a {...link("inbox")}>
          Inbox
          {waiting && waiting.runs.length > 0 && (
            <span class="count">{`${waiting.runs.length}${waiting.more ? "+" : ""}`}</span>
          )}
        </a>
        <a {...link("triggers")}>Triggers</a>
        <a {...link("usage")}>Usage</a>
        <a {...link("agents")}>Agents</a>
      </nav>
      <span class="grow" role="status">
        {!useCell(reachable) && <span class="badge bad">The gateway doesn't answer. Trying again…</span>}
      </span>
      {workspaces.length > 1 ? (
        <select
          aria-label="Workspace"
          value={me.workspaceId}
          onChange={({ currentTarget }) => switchTo(currentTarget.value)}
        >
          {workspaces.map((id) => (
            <option key={id}>{id}</option>
          ))}
        </select>
      ) : (
        <span class="muted line wide-only">{`${me.userId} · workspace ${me.workspaceId}`}</span>
      )}
      <button class="quiet wide-only" onClick={() => showKeys(true)}>
        Shortcuts
      </button>
      <button class="quiet" onClick={signOut}>
        Sign out
      </button>
      {showsKeys && (
        <Dialog title="Keyboard shortcuts" onClose={() => showKeys(false)}>
          <dl class="facts">
            {SHORTCUTS.map(([key, does]) => (
              <div key={key}>
                <dt>
                  <kbd>{key}</kbd>
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </header>
  );
}
