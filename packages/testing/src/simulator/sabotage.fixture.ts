import { NOTHING } from "#runtime";
import { findCall, preview } from "#state";

/* Each takes one safeguard out of a runtime from the outside, so the product needs no switch for it. */

/** A result is judged on the state in which its attempt was claimed, where that attempt still holds the call. */
export function withoutFencing({ runs }) {
  const settle = runs.settle.bind(runs);
  runs.settle = (claimed, decide) => settle(claimed, () => decide(claimed));
}

/** The sweep still takes work from silent workers, but no longer looks for runs that stand still. */
export function withoutSweep({ store }) {
  store.log.claimOverdue = async () => [];
}

/** The tool runs first, and its start is recorded only with its result, as in most durable runtimes. */
export function withoutIntent({ runs, clock }) {
  const answer = runs.answer.bind(runs);
  runs.answer = (message, decide) =>
    answer(message, async (run) => {
      const decision = await decide(run);
      const [started] = decision.events;
      if (started?.type !== "tool.started") return decision;

      const afterwards = (record) => async (now) => {
        if (findCall(now, started.data.callId)?.attempts !== started.data.attempt - 1) return NOTHING;
        const result = await record(preview(now, [started], clock.now()));
        return { ...result, events: [started, ...result.events] };
      };
      const perform = ({ signal, settle }) =>
        decision.perform.run({ signal, settle: (record) => settle(afterwards(record)) });
      return { events: [], perform: { isWanted: () => true, run: perform } };
    });
}

/** Each turn is on its own: no query finds the others. */
export function withoutOtherTurns({ store: { log } }) {
  const list = log.list.bind(log);
  log.list = async (filter) => (filter.rootRunId ? list(filter) : []);
}
