import { describeAgents } from "./agents.fixture.ts";
import { describeArtifacts, describeMemories } from "./contents.fixture.ts";
import { describeLog } from "./log.fixture.ts";
import { describeModelQueue } from "./model-queue.fixture.ts";
import type { OpenSubject } from "./runs.fixture.ts";
import { describeSearch } from "./search.fixture.ts";
import { describeSweep } from "./sweep.fixture.ts";
import { describeTenants } from "./tenants.fixture.ts";
import { describeTickets } from "./tickets.fixture.ts";
import { describeSchedules, describeWebhooks } from "./triggers.fixture.ts";
import { describeUsage } from "./usage.fixture.ts";
import { describeFolders, describePermits, describeWorkers } from "./workers.fixture.ts";

/** What every store must do. The simulator's findings hold for Postgres only as far as both pass this. */
export function describeStore(open: OpenSubject) {
  describeLog(open);
  describeSearch(open);
  describeTickets(open);
  describeSweep(open);
  describeArtifacts(open);
  describeMemories(open);
  describeAgents(open);
  describeTenants(open);
  describeUsage(open);
  describeWorkers(open);
  describeFolders(open);
  describePermits(open);
  describeModelQueue(open);
  describeSchedules(open);
  describeWebhooks(open);
}
