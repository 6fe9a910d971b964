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
      await query("update model_queue set patient_until = patient_until - $1", [ms]);
      for (const time of ["probeAt", "recoveredAt"]) {
        await query(
          `update outages set outage = outage::jsonb || jsonb_build_object($1::text, (outage ->> $1)::float8 - $2)
          where outage -> $1 is not null`,
          [time, ms],
        );
      }
    },
  };
});
