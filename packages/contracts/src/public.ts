/* The entry point `surety/contracts`. Its types are also those of `surety` and `surety/client`. */
export { SuretyError } from "#base";
export * from "./deprecated.ts";

// Configs, agents and their loaders

export {
  type Agent,
  AgentDefinition,
  AgentLoadError,
  type AgentLoader,
  AgentRef,
  AgentVersionError,
  type Config,
  defineAgent,
  defineConfig,
  defineMiddleware,
  InMemoryAgentLoader,
  JsonSchema,
  type Middleware,
  type MiddlewareContext,
  MissingRegistrationError,
  type Passage,
  Pins,
  PolicyRule,
  type PublishedAgent,
  type Repository,
  type Retriever,
  Route,
  type Secret,
  type Skill,
  type ToolCall,
  ToolConflictError,
  UnknownAgentError,
  type Workspace,
} from "./index.ts";

// Tools

export {
  type Artifact,
  ArtifactRef,
  defineTool,
  Effect,
  Evidence,
  FolderAccess,
  type FolderRules,
  type Identity,
  type Reconciliation,
  type Tool,
  type ToolContext,
  type ToolDefinition,
  type ToolOutput,
  type ToolOutputFields,
  ToolResult,
  toolOutput,
  Verdict,
} from "./index.ts";

// Models

export {
  type Encoding,
  FinishReason,
  type Model,
  type ModelCall,
  type ModelCapabilities,
  ModelError,
  type ModelExchange,
  type ModelLimits,
  type ModelPrices,
  type ModelReply,
  type Prompt,
  type PromptCall,
  type PromptMessage,
  type PromptPart,
  TokenUsage,
  type ToolSpec,
} from "./index.ts";

// A run's input and result

export {
  Budget,
  Check,
  Clause,
  ClauseSource,
  ForkOrigin,
  ForkTools,
  Guard,
  Message,
  MessageBlock,
  Outcome,
  RepositoryRules,
  RunInput,
  type RunKey,
  RunResult,
  RunStatus,
  RunView,
  Source,
  SourcedClause,
  StopReason,
  SuccessContract,
  Task,
  textOf,
  UnresolvedItem,
  UsageSummary,
  ValidationResult,
  Wait,
} from "./index.ts";

// Events

export {
  ContextManifest,
  type Envelope,
  type EventData,
  type EventType,
  eventSchemas,
  Lock,
  type ModelDelta,
  type NewEvent,
  NewerEventError,
  ReplanReason,
  RequestPurpose,
  ROOT_TASK,
  type RunEvent,
  type StoredEvent,
  upcast,
} from "./index.ts";

// The gateway's requests and replies

export {
  AgentChangeView,
  AgentView,
  Approval,
  ApprovalDecision,
  ApprovalPage,
  BrowserToken,
  CancelRequest,
  type DeltaMessage,
  type EventPage,
  Forked,
  ForkRequest,
  KeyRequest,
  KeyView,
  MemoriesQuery,
  MemoryPage,
  MemoryView,
  MessageRequest,
  NewKey,
  Problem,
  PublicationView,
  Rejection,
  Resolution,
  RunPage,
  RunSummary,
  RunsQuery,
  Submitted,
  TokenRequest,
  type UserEvent,
  UserResult,
  UserView,
  Whoami,
  WorkspaceView,
} from "./index.ts";
