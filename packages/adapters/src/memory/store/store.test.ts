import { START } from "../../store/contract/runs.fixture.ts";
import { describeStore } from "../../store/contract/store.fixture.ts";
import { memoryStore } from "./index.ts";

describeStore(async () => {
  let now = START;
  const after = () => {
    throw new Error("The store in memory must set no timers.");
  };
  return {
    store: memoryStore({ now: () => now, after }),
    async pass(ms) {
      now += ms;
    },
  };
});
