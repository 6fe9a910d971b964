import { describeStore } from "../store/contract/store.fixture.ts";
import { freshStore } from "./postgres.fixture.ts";

describeStore(async () => {
  const { store, query } = await freshStore();
  return {
    store,
    // The database's clock can't be moved, so what it has stamped is moved back.
    async pass(ms) {
      const shift = [`${ms} milliseconds`];
      await query(
        "update workers set beat_at = beat_at - $1::interval, steady_since = steady_since - $1",
        shift,
      );
      await query(
        "update permits set granted_at = granted_at - $1::interval, expires_at = expires_at - $1",
        shift,
      );
    },
  };
});
