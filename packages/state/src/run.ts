import type {
  AuditTerms,
  Budget,
  ClauseSource,
  ContextManifest,
  Effect,
  EventData,
  Guard,
  HeldOutFile,
  Lock,
  ModelError,
  RequestPurpose,
  RunKey,
  RunResult,
  SourcedClause,
  StopReason,
  Survey,
  Task,
  ToolResult,
  UsageSummary,
  ValidationResult,
} from "#contracts";

/** Stamps snapshots. Raise it once in each release that changes these types or a reducer. */
export const REDUCER_VERSION = 5;

/**
 * All that decisions need to know of a run. It is plain JSON, never changed in place, and holds only
 * what is open: its size doesn't follow the length of the history.
 */
export type RunState = RunKey & {
  seq: number;
  firstEventId: string;
  lastEventId: string;
  acceptedAt: number;
  lastEventAt: number;
  input: EventData<"run.accepted">;
  contract: {
    goal?: string;
    clauses: SourcedClause[];
    guards: Guard[];
    sources: ClauseSource[];
    heldOut?: HeldOutFile[];
    audit?: AuditTerms;
  };
  /** Absent for a run that can't touch a folder. */
  survey?: Survey;
  route?: EventData<"route.decided">;
  /** Version 0 is the time before the first plan. `hasNews` tells the plan's author of a failure. */
  plan: { version: number; concurrency: number; hasNews: boolean };
  /** The root task, then the current plan's. */
  tasks: TaskState[];
  queues: TaskQueues;
  /** Calls without a result, oldest first. */
  calls: Call[];
  counts: { calls: number; requests: number; children: number };
  locks: (Lock & { held: boolean })[];
  /** The run's `startAt`, until that has come. */
  startsAt?: number;
  /** From when it went to sleep until it holds these locks again. */
  suspended?: { locks: Lock[] };
  /** It has woken since its model's last step, so its conversation may have gone on. */
  hasWoken?: boolean;
  /** The last of the later turns of which its model has been told. */
  toldThrough?: string;
  /** Signals that no call has taken yet, oldest first. A payload stays in the event `seq`. */
  signals?: KeptSignal[];
  baseline?: { findings: Finding[]; recorded: boolean };
  /** What a live fork's new checkout is to hold. No work goes on before the baseline has brought it back. */
  restore?: { baseCommit: string; patch?: EventData<"run.forked">["patch"] };
  /** The volume of its last call that had a folder, and of the last in each pool that had a sticky tool. */
  homes?: Record<string, string>;
  /** Its newest checkpoint that a later one can build on. */
  checkpoint?: { seenAt: number; tree: string; seriesBytes: number };
  rebuildFailure?: string;
  /** The workers of its last model request and its last attempt. */
  lastPlanner?: string;
  lastExecutor?: string;
  /** Snapshots of the folder around each earlier round. */
  byChecks: { before: string; after: string }[];
  unknown: UnknownEffect[];
  /** The tools with which its own calls are known to have changed the outside world. */
  tookEffect?: string[];
  /** The newest messages that steered it, shortened, for whoever is asked for an approval. */
  messages?: string[];
  /** The inputs that steered it, and so started no run. */
  took?: { runId: string; hash: string }[];
  /** Effects that were unknown until a person gave their word. */
  onWord?: (UnknownEffect & { isDone: boolean })[];
  /** Tools that are suspected of ending their executor's process. */
  suspects?: string[];
  /** A tool's `verify` has said no, here or in a child. The log tells whether a later call made that good. */
  hasRefutedWrite?: boolean;
  /** A child ended with an unknown effect, which may have been resolved since. */
  unknownInChildren: boolean;
  memories: { callId: string; text: string }[];
  usage: UsageSummary;
  /** The part of `usage` that counts against the budget: all but the checks. */
  spent: UsageSummary;
  deferred: EventData<"work.deferred">[];
  stopping?: Stop & { graceEndsAt?: number; graceOver?: boolean };
  result?: RunResult;
};

/** The ids of the planned tasks that can move, each list in the order in which they got there. */
export type TaskQueues = {
  running: string[];
  /** Queued, and all that they depend on has succeeded. */
  unblocked: string[];
  /** Queued, and something that they depend on has ended without success. */
  doomed: string[];
};

export type KeptSignal = { name: string; seq: number };

export type Stop = { reason: StopReason; detail: string };

export type UnknownEffect = {
  callId: string;
  taskId: string;
  tool: string;
  idempotencyKey?: string;
  runs: number;
  /** The signal that would still settle it. */
  signal?: string;
  /** A person had resolved it, and its late result said the opposite. */
  isContradicted?: boolean;
};

export type TaskStatus = "queued" | "running" | EventData<"task.finished">["status"];

export type TaskState = {
  id: string;
  /** Absent for the root task. */
  spec?: Task;
  status: TaskStatus;
  detail?: string;
  stopping?: Stop;
  spent: UsageSummary;

  /** The first event that the model still reads whole. */
  historyFrom: number;
  /** The manifest of the last step's request. */
  manifest?: ContextManifest;
  request?: OpenRequest;
  /** Its place in a model's queue, until the request is made. */
  permit?: Omit<EventData<"permit.requested">, "taskId"> & { held: boolean };
  /** The last request's error, how many failed in a row, and how many of those in an outage. */
  failure?: { error: ModelError; count: number; final: boolean; inOutage?: number };
  /** Since when it has waited for its provider. */
  outageSince?: number;
  retryAt?: number;
  onFallback?: boolean;
  /** Where the provider refused a request as too long: the estimate to stay below from then on. */
  overflowedAt?: number;
  /** Replies in a row that were of no use. */
  corrections: number;
  /** The model's latest distinct calls, newest first. */
  repeats?: Repeat[];
  /** A message or a resolved effect has arrived that the model has not seen. */
  unread?: boolean;
  unreadMessage?: boolean;
  seenHashes: Record<string, string>;

  /** The tools with which it, or a child of its, has changed the outside world, or may have. */
  wrote?: string[];
  /** The tools with which failed or superseded work wrote, where this task may be redoing that work. */
  mayRepeat?: string[];

  /** The result of a call that does the task's work in a model's place. */
  outcome?: Finding;
  candidate?: string;
  rounds: number;
  voidedInARow: number;
  round?: Round;
  /** The last round, once nothing more follows from it. */
  conclusion?: { passed: boolean; results: ValidationResult[]; findings: Finding[] };
};

export type OpenRequest = Pick<EventData<"model.requested">, "request" | "worker" | "reserved"> & {
  purpose: RequestPurpose;
  expiresAt: number;
  /** The id of the permit that it queued for. */
  permit?: string;
};

/** What a call found out for the runtime. */
export type Finding = { tool: string; clauseId?: string; result: ToolResult };

export type Round = {
  findings: Finding[];
  /** The checkout that it began on is gone. */
  isLost?: boolean;
  /** The clauses that a model is to judge, until it has. */
  judging?: string[];
  judgements: EventData<"judgement.given">[];
};

export type Call = EventData<"tool.requested"> & {
  approval?: Omit<EventData<"approval.requested">, "callId"> & {
    requestedAt: number;
    decided?: EventData<"approval.decided">;
  };
  question?: string;
  child?: Omit<EventData<"child.requested">, "callId"> & {
    runId?: string;
    slice?: Budget;
    stopping?: boolean;
    suspended?: boolean;
  };
  /** It wrote the current plan, and its result is that plan's outcome. */
  wrotePlan?: boolean;
  awaitsBaseline?: boolean;

  /** Every attempt so far, and those of them that ran the tool. */
  attempts: number;
  runs: number;
  running?: { attempt: number; worker: string; expiresAt: number; reconciling: boolean };
  /** The last attempt that ran the tool. It can still take effect until `landsBy`. */
  intent?: {
    effect: Effect;
    toolVersion: string;
    idempotencyKey?: string;
    confined: boolean;
    arguments: unknown;
    landsBy: number;
  };
  /** That attempt left the result to a signal, or to a time. */
  wait?: Pick<EventData<"wait.started">, "signal" | "until">;
  /** The signal of a wait that has expired. It still counts if it comes. */
  lateSignal?: string;
  /** How many of its runs threw, and were followed by another. */
  retries?: number;
  /** That attempt gave no result. */
  lost?: Pick<EventData<"attempt.expired">, "reason" | "detail"> & { failedReconciles: number };
  /** How many of its attempts ended because their worker fell silent, and when the last one did. */
  crashes?: { count: number; at: number };
  /** It took no effect: reconciling has proved that, or the tool threw. */
  notDone?: boolean;
  retryAt?: number;
};

export type Repeat = { signature: number; count: number; failed: boolean; warned?: boolean };
