import { useState } from "preact/hooks";
import { stringify } from "yaml";
import { taskFromRun } from "#eval-tasks";
import { useSession } from "../shell/session.ts";
import { Dialog } from "../ui/dialog.tsx";
import { useLoad } from "../ui/load.ts";
import { Loaded } from "../ui/states.tsx";
import { Code } from "../ui/text.tsx";
import { save } from "./artifact.tsx";

/** The task that `surety eval add` would make. */
export function AsTask({ runId }: { runId: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>As a test</button>
      {isOpen && (
        <Dialog title="This run as an eval's task" onClose={() => setOpen(false)}>
          <Task runId={runId} />
        </Dialog>
      )}
    </>
  );
}

function Task({ runId }: { runId: string }) {
  const { client } = useSession();
  const [context, setContext] = useState(false);
  const yaml = useLoad(
    async () => stringify({ tasks: [await taskFromRun(client, runId, { context })] }, { lineWidth: 0 }),
    [context],
  );
  return (
    <div class="section">
      <p class="muted">
        Its clauses say what this run did. Edit them to say what should happen, and give the file to{" "}
        <code>surety eval</code>.
      </p>
      <label class="row">
        <input type="checkbox" checked={context} onChange={() => setContext(!context)} />
        Keep the run's context
      </label>
      <Loaded from={yaml}>
        {(text) => (
          <>
            <Code text={text} />
            <div class="actions">
              <button class="primary" onClick={() => save(text, `${runId}.yaml`)}>
                Download
              </button>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
